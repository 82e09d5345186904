/** Returns the canonical spelling of a hexadecimal address: lower case, without `0x` and without leading zeros. */
export const normalizeAddress = (address: string) => address.toLowerCase().replace(/^(0x)?0*(?=.)/, '');

/** `digits` is hexadecimal without `0x`, as in inventories. */
export const parseAddress = (digits: string) => BigInt(`0x${digits}`);

/** Returns true if `text` is a hexadecimal number, with or without `0x`. */
export const isAddress = (text: string) => /^(0x)?[0-9a-f]+$/i.test(text);
