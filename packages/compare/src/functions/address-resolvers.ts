import { type AddressPair, type FunctionRecord, parseAddress } from '@firmstack/model';
import { getIdentity, type Reference } from './identity.ts';
import { describeContent } from './summary.ts';

/** Maps an address in a function's C to a key that is equal for corresponding targets in both programs. */
export type AddressResolver = (address: bigint) => string | undefined;

type NullableFunctionRecord = Pick<FunctionRecord, 'name' | 'identity'> | null;

export function createAddressResolvers(
  from: NullableFunctionRecord,
  to: NullableFunctionRecord,
  counterparts: AddressPair[],
): [AddressResolver, AddressResolver] {
  const [olderReferences = [], newerReferences = []] = [from, to].map(
    (record) => (record && getIdentity(record)?.references) ?? [],
  );
  const getGuessedAddresses = (references: Reference[]) =>
    new Set(references.flatMap((reference) => (reference.guessed ? reference.address : [])));
  const sharedGuessedAddresses = getGuessedAddresses(olderReferences).intersection(
    getGuessedAddresses(newerReferences),
  );
  return [
    createAddressResolver(olderReferences, counterparts, 0, sharedGuessedAddresses),
    createAddressResolver(newerReferences, counterparts, 1, sharedGuessedAddresses),
  ];
}

/** `sharedGuessedAddresses` occur on both sides, and so are treated as constants. */
function createAddressResolver(
  references: Reference[],
  counterparts: AddressPair[],
  sideIndex: 0 | 1,
  sharedGuessedAddresses: Set<string>,
): AddressResolver {
  const keyByAddress = new Map<bigint, string>();
  for (const addressPair of counterparts) {
    const address = addressPair[sideIndex];
    if (address !== null) keyByAddress.set(parseAddress(address), `@${addressPair}`);
  }
  const ranges: { start: bigint; end: bigint; key: string }[] = [];
  for (const reference of references) {
    const start = parseAddress(reference.address);
    const isNumber =
      reference.kind === 'number' || (reference.kind !== 'function' && sharedGuessedAddresses.has(reference.address));
    const content = reference.kind === 'label' ? '' : describeContent(reference);
    const key = isNumber ? `0x${reference.address}` : (keyByAddress.get(start) ?? `@${content}`);
    keyByAddress.set(start, key);
    if (reference.via) keyByAddress.set(parseAddress(reference.via), key);
    if (reference.kind === 'table') ranges.push({ start, end: start + BigInt(reference.size), key });
    if (reference.kind === 'global' && reference.block)
      ranges.push({ start, end: parseAddress(reference.block[1]) + 1n, key });
  }
  // The decompiler folds constant offsets, so the C also contains addresses inside a referenced table or section.
  ranges.sort((a, b) => Number(b.start - a.start));
  return (address) => {
    if (keyByAddress.has(address)) return keyByAddress.get(address);
    const range = ranges.find(({ start, end }) => start < address && address <= end);
    return range && `${range.key}+${address - range.start}`;
  };
}
