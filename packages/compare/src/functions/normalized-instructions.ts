import { normalizeAddress } from '@firmstack/model';
import type { Identity, Reference } from './identity.ts';

const HEX_NUMBER_PATTERN = /-?0x([0-9a-f]+)/g;
/** Includes the preceding separator, because disassemblers omit an offset of zero. */
const OFFSET_OPERAND_PATTERN = /(?:\s?[,+]\s?)?#?-?0x[0-9a-f]+/g;

/** Returns a function's instructions with the operands that depend on the link layout masked or removed. */
export function normalizeInstructions({ instructions, references, pieces }: Identity): string {
  let normalized = '';
  let [copiedLength, lineStart, referenceIndex, pieceIndex] = [0, 0, 0, 0];
  for (
    let instructionIndex = 0;
    lineStart <= instructions.length && (referenceIndex < references.length || pieceIndex < pieces.length);
    instructionIndex++
  ) {
    const newlineOffset = instructions.indexOf('\n', lineStart);
    const lineEnd = newlineOffset < 0 ? instructions.length : newlineOffset;
    if (references[referenceIndex]?.at === instructionIndex || pieces[pieceIndex] === instructionIndex) {
      const line = instructions.slice(lineStart, lineEnd);
      let maskedLine = line;
      while (references[referenceIndex]?.at === instructionIndex)
        maskedLine = maskAddress(maskedLine, references[referenceIndex++] as Reference);
      if (pieces[pieceIndex] === instructionIndex && maskedLine === line) maskedLine = removeAddressPart(line);
      while (pieces[pieceIndex] === instructionIndex) pieceIndex++;
      normalized += instructions.slice(copiedLength, lineStart) + maskedLine;
      copiedLength = lineEnd;
    }
    lineStart = lineEnd + 1;
  }
  return normalized + instructions.slice(copiedLength);
}

function maskAddress(line: string, { address, via }: Reference): string {
  // Fast path for jumps and calls, whose only number is their target.
  const numberStart = line.indexOf('0x');
  if (numberStart < 0) return line;
  let digitsStart = numberStart + 2;
  while (line[digitsStart] === '0') digitsStart++;
  const endsWithTarget =
    line[numberStart - 1] === ' ' && line.length === digitsStart + address.length && line.endsWith(address);
  if (endsWithTarget) return `${line.slice(0, numberStart)}@`;
  return line.replace(HEX_NUMBER_PATTERN, (number, hex: string) => {
    const value = normalizeAddress(hex);
    return value === address || value === via ? '@' : number;
  });
}

/** Removes the immediate that is part of an address. In `MOV [EBX + 0x40],0x5`, that is only the one in brackets. */
function removeAddressPart(line: string): string {
  const [openBracket, closeBracket] = [line.indexOf('['), line.indexOf(']')];
  if (openBracket < 0) return line.replace(OFFSET_OPERAND_PATTERN, '');
  return (
    line.slice(0, openBracket) +
    line.slice(openBracket, closeBracket).replace(OFFSET_OPERAND_PATTERN, '') +
    line.slice(closeBracket)
  );
}
