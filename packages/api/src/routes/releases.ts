import { RELEASE_STATES } from '@firmstack/model/releases';
import { z } from 'zod';
import { createPageSchema, labelSchema, paginationFields, timestampSchema } from '../fields.ts';
import { defineRoute } from '../route.ts';
import { importSchema } from './imports.ts';

const addedBytesSchema = z.number().describe('The number of bytes added to the archive, including analyses.');

const productSchema = z
  .object({
    product: z.string(),
    release_count: z.number(),
    latest_version: z.string().nullable(),
    size: z.number().describe("The total size of the product's uploaded files, in bytes."),
    added_bytes: addedBytesSchema,
    updated_at: timestampSchema,
  })
  .meta({ id: 'Product' });

const releaseSchema = z
  .object({
    id: z
      .string()
      .describe(
        '`product@version`, as accepted by `from` and `to`. An `@` within the product or version is encoded as `%40`.',
      ),
    product: z.string(),
    version: z.string(),
    partial: z.boolean().describe('The release has only partial imports, so it is overlaid on the previous release.'),
    state: z.enum(RELEASE_STATES).describe('`ready` after all imports of the release are extracted.'),
    size: z.number().describe("The total size of the release's uploaded files, in bytes."),
    added_bytes: addedBytesSchema,
    unreadable: z
      .number()
      .describe('The number of entries that could not be read completely. The warnings of the imports list them.'),
    imports: z.array(importSchema),
  })
  .meta({ id: 'Release' });

export type Release = z.output<typeof releaseSchema>;

export const releaseRoutes = {
  listProducts: defineRoute({
    method: 'GET',
    path: '/api/products',
    summary: 'List products, sorted by name.',
    input: z.object(paginationFields),
    output: createPageSchema(productSchema),
  }),
  listReleases: defineRoute({
    method: 'GET',
    path: '/api/releases',
    summary: 'List releases, sorted by product and then by version, oldest first.',
    input: z.object({ ...paginationFields, product: labelSchema.optional() }),
    output: createPageSchema(releaseSchema),
  }),
};
