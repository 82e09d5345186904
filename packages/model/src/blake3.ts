import { Blake3Hasher } from '@napi-rs/blake-hash';

export { Blake3Hasher };

// One hasher is reused, because native hashers are garbage collected late: 300,000 of them use 700 MB.
const sharedHasher = new Blake3Hasher();

/** Returns the BLAKE3 hash as lowercase hex. */
export function hashBlake3(bytes: Buffer | string): string {
  sharedHasher.reset();
  return sharedHasher.update(bytes).digest('hex');
}
