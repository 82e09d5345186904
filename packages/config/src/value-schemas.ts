import { GiB, KiB, MiB, TiB } from '@firmstack/model';
import { z } from 'zod';

// Each schema accepts both a value from a configuration file and the text of an environment variable.

const DECIMAL_SIZE_UNITS = { '': 1, b: 1, kb: 1e3, mb: 1e6, gb: 1e9, tb: 1e12 };
const BINARY_SIZE_UNITS = { k: KiB, kib: KiB, m: MiB, mib: MiB, g: GiB, gib: GiB, t: TiB, tib: TiB };
const TIME_UNITS = { '': 1000, ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000 };

function createQuantitySchema(units: Record<string, number>, min: number, errorMessage: string) {
  return z.union([z.string(), z.number()], errorMessage).transform((value, context) => {
    const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)\s*([a-z]*)$/.exec(String(value).trim().toLowerCase()) ?? [];
    const baseUnitValue = Math.round(Number(amount) * (units[unit] ?? Number.NaN));
    if (!(baseUnitValue >= min && Number.isSafeInteger(baseUnitValue)))
      context.addIssue({ code: 'custom', message: errorMessage });
    return baseUnitValue;
  });
}

export const createSizeSchema = (minMiB: number) =>
  createQuantitySchema(
    { ...DECIMAL_SIZE_UNITS, ...BINARY_SIZE_UNITS },
    minMiB * MiB,
    `must be a size of ${minMiB}MiB or more, such as 64GiB`,
  );

export const createDurationSchema = (minMs = 0) =>
  createQuantitySchema(TIME_UNITS, minMs, `must be a duration of ${minMs}ms or more, such as 20s or 5m`);

export function createIntegerSchema(min: number, max: number) {
  const errorMessage = `must be an integer from ${min} to ${max}`;
  return z.preprocess(
    (value) => (typeof value === 'string' ? Number(value) : value),
    z.int(errorMessage).min(min, errorMessage).max(max, errorMessage),
  );
}

export const booleanSchema = z.union([z.boolean(), z.stringbool()], 'must be true or false');

export const textSchema = z.string('must be a string').trim().min(1, 'must not be empty');

export const textListSchema = z.union(
  [z.array(textSchema), z.string().transform((value) => value.split(/[\s,]+/).filter(Boolean))],
  'must be a list',
);

export const createUrlSchema = (protocol: RegExp, example: string) =>
  z.url({ protocol, error: `must be a URL like ${example}` });
