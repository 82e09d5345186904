import { parseAddress } from '@firmstack/model';
import type { AddressResolver } from './address-resolvers.ts';

/** Variable names that the decompiler generates. Parameters are excluded, because their numbers are significant. */
export const GENERATED_VARIABLE_PATTERN =
  /\b(?:[a-z]{1,5}Var\d+|local_[0-9a-f]+(?:_\d+)?|[a-z]{1,5}Stack_?[0-9a-f]+)\b/g;

const LITERAL_PATTERN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/;
const ADDRESS_NAME_PATTERN =
  /\b_?(?:thunk_)?(?:FUN|DAT|PTR|LAB|SUB|UNK|LOOP|[su]|[A-Z]{4,6}|switchD|switchdataD)_(?:\w*_)?[0-9a-f]{6,16}(?:_\d)?\b/;
const ADDRESS_LABEL_PATTERN =
  /\b(?:code_r|joined_r|func_|[a-z]{1,5}Ram)(?:0x)?[0-9a-f]{6,16}\b|\bswitchD_[0-9a-f]+_\w+/;
const TOKEN_PATTERN = new RegExp(
  [
    LITERAL_PATTERN,
    /\/\*.*?\*\//,
    GENERATED_VARIABLE_PATTERN,
    ADDRESS_NAME_PATTERN,
    ADDRESS_LABEL_PATTERN,
    /\b0x[0-9a-f]{4,}/,
  ]
    .map((pattern) => `(${pattern.source})`)
    .join('|'),
  'g',
);

/** Returns a key that is equal for lines of C that differ only in addresses and variable numbers. */
export function getLineKey(text: string, resolveAddress: AddressResolver): string {
  return text.trim().replace(TOKEN_PATTERN, (token, literal, comment, variable, addressName, addressLabel) => {
    if (literal) return token;
    if (comment) return token.replace(/\b(?:0x)?[0-9a-f]{6,}\b/g, '@');
    if (variable) return '$';
    const digits = /([0-9a-f]{4,})(?:_\d)?$/.exec(token)?.[1];
    return (digits && resolveAddress(parseAddress(digits))) || (addressName || addressLabel ? '@' : token);
  });
}
