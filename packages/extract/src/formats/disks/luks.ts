import { createHash } from 'node:crypto';
import { FirmstackError, MiB } from '@firmstack/model';
import { readUInt64BE, truncateAtNul } from '../../bytes/binary-fields.ts';
import type { ByteSource } from '../../bytes/source.ts';
import type { Container } from '../../container.ts';
import { ExtractionError } from '../../errors.ts';
import { defineMagic, type Format } from '../../format.ts';
import { readPaddedText } from '../shared/header-fields.ts';
import { createDecryptedSource, type EncryptionParameters, SUPPORTED_CIPHER_PATTERN } from './dm-crypt.ts';

const MAX_HEADER_AREA_BYTES = 144 * MiB;
const LUKS1_HEADER_BYTES = 592;
const LUKS1_KEY_SLOT_BYTES = 48;
const LUKS2_MAX_METADATA_BYTES = 4 * MiB;
/** The low byte of the version, in both LUKS1 and LUKS2. */
const VERSION_OFFSET = 7;
const UUID_OFFSET = 168;
const LUKS1_OFFSETS = { cipherName: 8, cipherMode: 40, payloadSector: 104, keySlots: 208 };
const LUKS2_OFFSETS = { headerSize: 8, label: 24, checksumAlgorithm: 72, checksum: 448, json: 4096 };
const KEY_SLOT_ENABLED = 0x00ac71f3;
const CHECKSUM_ALGORITHMS = ['sha1', 'sha256', 'sha512'];
const CRYPTSETUP_EXIT_CODES = { wrongKey: 2, outOfMemory: 3 };

interface Segment extends EncryptionParameters {
  offset: number;
  size?: number;
  /** The indexes of the key slots in use. */
  keySlots: (number | string)[];
}

export const luksFormat: Format = {
  name: 'luks',
  description: {
    title: 'LUKS',
    category: 'disk',
    supported: 'LUKS1 and LUKS2, with AES in XTS or CBC mode',
    unsupported: 'Detached headers, integrity protection and unfinished re-encryption',
  },
  magics: [defineMagic('LUKS\xba\xbe\0\x01'), defineMagic('LUKS\xba\xbe\0\x02')],
  isScannable: true,
  hasReliableProbe: true,
  probe: (_source, head) =>
    /^[\da-f-]{36}$/i.test(head.toString('latin1', UUID_OFFSET, UUID_OFFSET + 36)) && `luks${head[VERSION_OFFSET]}`,
  async extract(source, container) {
    const header = source.readExactly(0, LUKS1_HEADER_BYTES);
    const segment = header[VERSION_OFFSET] === 1 ? parseLuks1Segment(header) : readLuks2Segment(source, header);
    container.addHeader('luks', {
      uuid: readPaddedText(header, UUID_OFFSET, 40),
      label: header[VERSION_OFFSET] === 2 ? readPaddedText(header, LUKS2_OFFSETS.label, 48) : undefined,
      cipher: segment.cipher,
      sector_bytes: segment.sectorBytes,
      key_slots: segment.keySlots.join(', '),
    });
    if (segment.size !== undefined) container.setEndOffset(segment.offset + segment.size);
    if (segment.offset === 0) throw new ExtractionError('locked', 'This is a detached LUKS header, with no data.');
    if (segment.offset > source.size)
      throw new ExtractionError(
        'truncated',
        `The volume ends at byte ${source.size}, inside the LUKS header of ${segment.offset} bytes.`,
      );
    if (!SUPPORTED_CIPHER_PATTERN.test(segment.cipher))
      throw new ExtractionError('unsupported', `The LUKS cipher ${segment.cipher} is not supported.`);
    const key = await deriveVolumeKey(source.slice(0, Math.min(segment.offset, MAX_HEADER_AREA_BYTES)), container);
    container.addWrappedSource(createDecryptedSource(source.slice(segment.offset, segment.size), key, segment));
  },
};

function parseLuks1Segment(header: Buffer): Segment {
  const cipher = [LUKS1_OFFSETS.cipherName, LUKS1_OFFSETS.cipherMode]
    .map((fieldOffset) => truncateAtNul(header.subarray(fieldOffset, fieldOffset + 32)))
    .join('-');
  const keySlots = [0, 1, 2, 3, 4, 5, 6, 7].filter(
    (slot) => header.readUInt32BE(LUKS1_OFFSETS.keySlots + LUKS1_KEY_SLOT_BYTES * slot) === KEY_SLOT_ENABLED,
  );
  return {
    cipher,
    offset: header.readUInt32BE(LUKS1_OFFSETS.payloadSector) * 512,
    sectorBytes: 512,
    firstSector: 0,
    keySlots,
  };
}

interface Luks2Metadata {
  segments?: Record<string, Record<string, unknown> | null>;
  keyslots?: Record<string, unknown>;
}

/**
 * Reads the JSON metadata of the primary header. Its checksum is verified here, because cryptsetup silently uses the
 * secondary header if the primary one is damaged.
 */
function readLuks2Metadata(source: ByteSource, header: Buffer): Luks2Metadata | null {
  const headerArea = source.readExactly(
    0,
    Math.min(readUInt64BE(header, LUKS2_OFFSETS.headerSize), LUKS2_MAX_METADATA_BYTES),
  );
  const algorithm = truncateAtNul(
    header.subarray(LUKS2_OFFSETS.checksumAlgorithm, LUKS2_OFFSETS.checksumAlgorithm + 32),
  ).toString();
  if (!CHECKSUM_ALGORITHMS.includes(algorithm)) {
    throw new ExtractionError('unsupported', `The LUKS2 checksum algorithm "${algorithm}" is not supported.`);
  }
  headerArea.subarray(LUKS2_OFFSETS.checksum, LUKS2_OFFSETS.checksum + 64).fill(0);
  const checksum = createHash(algorithm).update(headerArea).digest();
  if (!checksum.equals(header.subarray(LUKS2_OFFSETS.checksum, LUKS2_OFFSETS.checksum + checksum.length))) {
    throw new ExtractionError(
      'damaged',
      'The LUKS2 header checksum does not match. Run "cryptsetup repair" on a copy.',
    );
  }
  try {
    return JSON.parse(truncateAtNul(headerArea.subarray(LUKS2_OFFSETS.json)).toString());
  } catch {
    throw new ExtractionError('damaged', 'The LUKS2 metadata is not valid JSON.');
  }
}

function readLuks2Segment(source: ByteSource, header: Buffer): Segment {
  const metadata = readLuks2Metadata(source, header);
  const [segment, ...otherSegments] = Object.values(metadata?.segments ?? {});
  if (segment?.type !== 'crypt' || segment.integrity || otherSegments.length > 0) {
    throw new ExtractionError(
      'unsupported',
      'Unfinished LUKS2 re-encryption and integrity protection are not supported.',
    );
  }
  const sectorBytes = Number(segment.sector_size);
  if (![512, 1024, 2048, 4096].includes(sectorBytes))
    throw new ExtractionError('damaged', `The LUKS2 sector size ${sectorBytes} is invalid.`);
  const size = segment.size === 'dynamic' ? undefined : segment.size;
  if (![segment.offset, segment.iv_tweak, size ?? 0].every((value) => /^\d{1,14}$/.test(String(value)))) {
    throw new ExtractionError('damaged', 'The offset, size or iv_tweak of the LUKS2 segment is not a valid number.');
  }
  return {
    cipher: String(segment.encryption),
    offset: Number(segment.offset),
    size: size === undefined ? undefined : Number(size),
    sectorBytes,
    firstSector: Number(segment.iv_tweak),
    keySlots: Object.keys(metadata?.keyslots ?? {}),
  };
}

/** Returns the volume key. Keys pass through pipes only, and never appear in a command line, file or message. */
async function deriveVolumeKey(header: ByteSource, { luksKeys, tools }: Container): Promise<Buffer> {
  // An editor adds a trailing newline to a passphrase file, so each key is first tried without it.
  const candidateKeys = luksKeys.flatMap((key) => {
    const trimmedKey = Buffer.from(key.toString('latin1').replace(/\r?\n$/, ''), 'latin1');
    return trimmedKey.length < key.length ? [trimmedKey, key] : [key];
  });
  let headerFile: string | undefined;
  for (const key of candidateKeys.filter(({ length }) => length > 0)) {
    headerFile ??= tools.materializeFile(header);
    const args = ['luksDump', '--dump-master-key', '--batch-mode', '--disable-locks', '--key-file=-', headerFile];
    const { exitCode, output, stderr } = await tools.runCommand('/sbin/cryptsetup', args, {
      input: [key],
      isOutputSecret: true,
    });
    const volumeKeyHex = /MK dump:([\s\da-f]+)/.exec(output.read(0, output.size).toString())?.[1];
    if (exitCode === 0 && volumeKeyHex) return Buffer.from(volumeKeyHex.replace(/\s/g, ''), 'hex');
    if (exitCode === CRYPTSETUP_EXIT_CODES.outOfMemory) {
      const message = 'There is not enough memory to derive a LUKS key. Free some and retry.';
      throw new FirmstackError('out_of_memory', message, { kind: 'retryable' });
    }
    if (exitCode !== CRYPTSETUP_EXIT_CODES.wrongKey) {
      throw new ExtractionError(
        'damaged',
        `cryptsetup cannot read the LUKS header: ${stderr.replaceAll(headerFile, 'the header')}`,
      );
    }
  }
  throw new ExtractionError(
    'locked',
    'No configured key opens this LUKS volume. Add one to luks_key_files and reextract.',
  );
}
