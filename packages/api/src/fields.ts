import { normalizeAddress } from '@firmstack/model/addresses';
import { z } from 'zod';

// Input schemas accept both a typed JSON value and its query string representation.

export const idSchema = z.guid('must be an id').toLowerCase();

export const hashSchema = z.string().regex(/^[0-9a-f]{64}$/, 'must be a BLAKE3 hash in lower-case hex');

export const timestampSchema = z.iso.datetime();

export const textSchema = z
  .string()
  .refine((value) => !value.includes('\0') && value.isWellFormed(), 'must be valid Unicode without NUL characters');

/** A product name or a version. */
export const labelSchema = textSchema.trim().min(1).max(200);

export const booleanInputSchema = z.union([z.boolean(), z.stringbool()], 'must be true or false');

/** A hexadecimal address in either case, with or without `0x`. Parsing normalizes it. */
export const addressInputSchema = z
  .string()
  .trim()
  .regex(/^(0x)?[0-9a-f]+$/i, 'must be a hexadecimal number')
  .overwrite(normalizeAddress);

/** Returns a schema that accepts one of `values`, a comma-separated list, or a repeated query parameter. */
export function createEnumListSchema<const Values extends readonly [string, ...string[]]>(values: Values) {
  const listSchema = z.array(z.enum(values)).min(1);
  return z.union(
    [
      listSchema,
      z
        .string()
        .transform((value) => value.split(','))
        .pipe(listSchema),
    ],
    `must be one or more of ${values.join(', ')}`,
  );
}

export const MAX_PAGE_SIZE = 1000;

export const createLimitSchema = (defaultLimit: number) =>
  z.coerce.number<number>().int().min(1).max(MAX_PAGE_SIZE).default(defaultLimit);

export const paginationFields = {
  cursor: z.coerce.number<string>().int().min(0).optional().describe('The `next` value of the previous page.'),
  limit: createLimitSchema(100),
};

/** A response of a paginated route. Only comparison routes have `state`. */
export type Page<Item> = { items: Item[]; next: string | null; state?: string };

export const createPageSchema = <Item extends z.ZodType>(itemSchema: Item) =>
  z.object({ items: z.array(itemSchema), next: z.string().nullable() });

export const emptyInputSchema = z.object({});

export const idInputSchema = z.object({ id: idSchema });

/** An error code and its message. */
export const problemSchema = z.object({ code: z.string(), message: z.string() }).meta({ id: 'Problem' });

export const progressSchema = z
  .object({
    phase: z.string(),
    done: z.number().describe('The number of completed units of work.'),
    total: z.number().nullable().describe('The total number of units of work. Null if unknown.'),
    updated_at: timestampSchema.describe('When the progress last changed.'),
  })
  .meta({ id: 'Progress' });

export const errorResponseSchema = z.object({ error: problemSchema }).meta({ id: 'Error' });
