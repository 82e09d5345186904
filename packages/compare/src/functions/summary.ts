import { hashBlake3, type MatchableFunction } from '@firmstack/model';
import { extractFeatures } from './features.ts';
import { getIdentity, type Identity, type Target } from './identity.ts';
import { normalizeInstructions } from './normalized-instructions.ts';

/**
 * A reference that is not part of `bodyHash`, because it can be compared only after the functions of both programs are
 * matched. `guessedValue` is the referenced address if that may be an ordinary number.
 */
export type Link = { guessedValue: string | undefined } & (
  | { kind: 'function'; address: string; offset: number }
  | { kind: 'global'; address: string; name: string | undefined; isEnd: boolean; block: [string, string] | undefined }
  | { kind: 'stray'; address: string }
  | { kind: 'content'; content: string }
  | { kind: 'number' }
  | {
      kind: 'table';
      address: string;
      size: number;
      head: string;
      digest: string;
      items: [offset: number, link: Link][];
    }
);

/** The data of a function that is kept in memory during a comparison. */
export interface FunctionSummary {
  address: string;
  name: string;
  /** The name, if it comes from a symbol and does not depend on the function's position. */
  symbol: string | undefined;
  isStub: boolean;
  instructionCount: number;
  /** A hash of the normalized instructions and of the references that are not in `links`. */
  bodyHash: string;
  links: Link[];
  /** A hash of `bodyHash` and the content, such as strings, at the `guessedValue` of each link. */
  exactHash: string;
  /** A hash of the mnemonic sequence, without operands. */
  mnemonicHash: number;
  features: Int32Array;
  /** The reason why equal code would not prove that the function is unchanged. */
  unknownReason: string | undefined;
  orphanCodeDigests: Identity['loose'];
}

/** Names that Ghidra derives from an address or a table index. */
const POSITIONAL_NAME_PATTERN = /^_(?:INIT|FINI|PREINIT)_\d+$|caseD_|switchD_|FUN_[0-9a-f]{4}/;
const EMPTY_IDENTITY: Identity = { version: 0, instructions: '', entry: 0, references: [], pieces: [], captions: [] };

/** Returns the key of a global. The end of one object and the start of the next share an address but not a key. */
export const getGlobalKey = (address: string, isEnd = false) => (isEnd ? `${address} end` : address);

const getShortHash = (bytes: Buffer | string) => hashBlake3(bytes).slice(0, 16);

export function summarizeFunction(record: MatchableFunction): FunctionSummary {
  const identity = getIdentity(record) ?? EMPTY_IDENTITY;
  const normalizedInstructions = Buffer.from(normalizeInstructions(identity));
  const links: Link[] = [];
  let [referenceText, guessedContent] = [`${identity.entry}`, ''];

  const toLink = (target: Target): Link => {
    const guessedValue = target.guessed && target.address;
    switch (target.kind) {
      case 'function':
        return { kind: 'function', guessedValue, address: target.entry, offset: target.offset };
      case 'table': {
        const { address, size, head, digest } = target;
        const items = target.items.map((item): [number, Link] => [item.at, toLink(item)]);
        return { kind: 'table', guessedValue, address, size, head, digest, items };
      }
      case 'number':
        return { kind: 'number', guessedValue };
      case 'stray':
        return { kind: 'stray', guessedValue, address: target.address };
      case 'global': {
        const { address, name, block } = target;
        return { kind: 'global', guessedValue, address, name, isEnd: target.end === true, block };
      }
      default:
        return { kind: 'content', guessedValue, content: describeContent(target) };
    }
  };
  for (const reference of identity.references) {
    const content = describeContent(reference);
    if (content === '' || reference.guessed) links.push(toLink(reference));
    if (reference.guessed) guessedContent += content;
    referenceText += `\n${reference.at} ${reference.guessed ? '' : content}`;
  }

  const bodyHash = getShortHash(Buffer.concat([Buffer.from(`${referenceText}\n\n`), normalizedInstructions]));
  const symbol = record.named && !POSITIONAL_NAME_PATTERN.test(record.name) ? record.name : undefined;
  const { features, mnemonicHash, instructionCount } = extractFeatures(normalizedInstructions, identity, symbol);
  return {
    address: record.address,
    name: record.name,
    symbol,
    isStub: identity.instructions === '',
    bodyHash,
    links,
    exactHash: guessedContent === '' ? bodyHash : getShortHash(bodyHash + guessedContent),
    features,
    mnemonicHash,
    instructionCount,
    unknownReason: findUnknownReason(record, identity),
    orphanCodeDigests: identity.loose,
  };
}

/** Returns a description of `target` that does not depend on the link layout, or '' if it has none. */
export function describeContent(target: Target): string {
  switch (target.kind) {
    case 'label':
      return `label ${target.index}`;
    case 'import':
      return `import ${target.name}`;
    case 'string':
      return `string ${target.text}\0`;
    case 'constant':
      return `constant ${target.bytes}`;
    default:
      return '';
  }
}

function findUnknownReason(record: MatchableFunction, identity: Identity): string | undefined {
  if (identity === EMPTY_IDENTITY) return 'its instructions could not be read';
  if (record.status !== 'ok') return `decompiling it ${record.status === 'failed' ? 'failed' : 'timed out'}`;
  return identity.incomplete ? 'it runs into code that belongs to no function' : undefined;
}
