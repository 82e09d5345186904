import type { Identity, Target } from './identity.ts';

/** A feature is a hash below this bound, so it can index an array. Its two low bits are its `FeatureKind`. */
export const FEATURE_SPACE_SIZE = 1 << 22;
const FeatureKind = { sequence: 0, operand: 1, word: 2, content: 3 };

const FNV_OFFSET_BASIS = 0x811c9dc5 | 0;
const mixHash = (hash: number, value: number) => Math.imul(hash ^ value, 0x01000193);
const toFeature = (hash: number, kind: number) => ((Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) >>> 12) << 2) | kind;

function hashText(text: string): number {
  let hash = FNV_OFFSET_BASIS;
  for (let offset = 0; offset < text.length; offset++) hash = mixHash(hash, text.charCodeAt(offset));
  return hash;
}

const [NEWLINE, SPACE, MINUS, DOT, ZERO] = [10, 32, 45, 46, 48];
const [LOWER_P, LOWER_S, LOWER_W, LOWER_X] = [112, 115, 119, 120];
const LOWER_CASE_BIT = 32;
const isHexDigit = (charCode: number) => (charCode >= 48 && charCode <= 57) || (charCode >= 97 && charCode <= 102);

/** Instructions that vary between compilations of the same source: register moves, spills and padding. */
const FILLER_MNEMONIC_HASHES = new Set(
  ['MOV', 'NOP', 'PUSH', 'POP', 'ENDBR64', 'mov', 'movs', 'cpy', 'nop', 'move', 'or', 'ldp', 'stp'].map((mnemonic) =>
    hashText(mnemonic),
  ),
);

interface FunctionFeatures {
  /** Sorted, including duplicates. */
  features: Int32Array;
  /** A hash of the mnemonic sequence, without operands. */
  mnemonicHash: number;
  instructionCount: number;
}

/**
 * Extracts features that tend to be stable across source and compiler changes: constants and field offsets with their
 * mnemonic, pairs of consecutive mnemonics, strings and imports. It runs on every instruction, so it makes one pass
 * without regular expressions.
 */
export function extractFeatures(
  normalizedInstructions: Uint8Array,
  identity: Identity,
  name: string | undefined,
): FunctionFeatures {
  const features: number[] = [];
  const getByte = (offset: number) =>
    offset < normalizedInstructions.length ? (normalizedInstructions[offset] as number) : NEWLINE;
  let sequenceHashHigh = FNV_OFFSET_BASIS;
  let sequenceHashLow = 0;
  let previousOpcodeHash = 0;
  let instructionCount = 0;
  for (let offset = 0; offset < normalizedInstructions.length; offset++) {
    let opcodeHash = FNV_OFFSET_BASIS;
    let charCode = getByte(offset);
    for (; charCode > SPACE; charCode = getByte(++offset)) {
      // Skip Thumb's `.w` suffix, which only selects the encoding.
      if (charCode === DOT && getByte(offset + 1) === LOWER_W) offset++;
      else opcodeHash = mixHash(opcodeHash, charCode);
    }
    let immediatesHash = 0;
    let usesStackPointer = false;
    for (; charCode !== NEWLINE; charCode = getByte(++offset)) {
      if ((charCode | LOWER_CASE_BIT) === LOWER_P && (getByte(offset - 1) | LOWER_CASE_BIT) === LOWER_S) {
        usesStackPointer = true;
      } else if (charCode === LOWER_X && getByte(offset - 1) === ZERO) {
        immediatesHash = mixHash(immediatesHash + 1, getByte(offset - 2) === MINUS ? 1 : 0);
        while (isHexDigit(getByte(offset + 1))) immediatesHash = mixHash(immediatesHash, getByte(++offset));
      }
    }
    instructionCount++;
    sequenceHashHigh = mixHash(sequenceHashHigh, opcodeHash);
    sequenceHashLow = (Math.imul(sequenceHashLow, 31) + (sequenceHashHigh >>> 7)) | 0;
    const hasNonStackImmediate = immediatesHash !== 0 && !usesStackPointer;
    if (hasNonStackImmediate) features.push(toFeature(mixHash(opcodeHash, immediatesHash), FeatureKind.operand));
    if (hasNonStackImmediate || !(usesStackPointer || FILLER_MNEMONIC_HASHES.has(opcodeHash))) {
      features.push(toFeature(mixHash(previousOpcodeHash, opcodeHash), FeatureKind.sequence));
      previousOpcodeHash = Math.imul(opcodeHash, 31);
    }
  }

  for (const reference of identity.references) addTargetFeatures(features, reference);
  for (const caption of identity.captions)
    features.push(toFeature(hashText(`caption ${caption}`), FeatureKind.content));
  if (name !== undefined) features.push(toFeature(hashText(`name ${name}`), FeatureKind.content));
  const mnemonicHash = (sequenceHashHigh >>> 0) * 2 ** 21 + (sequenceHashLow >>> 11);
  return { features: new Int32Array(features).sort(), mnemonicHash, instructionCount };
}

const MAX_WORDS_PER_STRING = 8;
const MAX_ITEMS_PER_TABLE = 16;

function addTargetFeatures(features: number[], target: Target): void {
  const addFeature = (text: string, kind = FeatureKind.content) => features.push(toFeature(hashText(text), kind));
  if (target.kind === 'import') addFeature(target.name);
  else if (target.kind === 'global' && target.name) addFeature(target.name);
  else if (target.kind === 'string') {
    addFeature(target.text);
    for (const word of target.text.split(' ', MAX_WORDS_PER_STRING))
      if (word.length > 3) addFeature(word, FeatureKind.word);
  } else if (target.kind === 'table') {
    if (target.items.length === 0) addFeature(target.head, FeatureKind.word);
    for (const item of target.items.slice(0, MAX_ITEMS_PER_TABLE)) addTargetFeatures(features, item);
  } else if (target.kind === 'constant' && target.bytes !== '') addFeature(target.bytes, FeatureKind.word);
}
