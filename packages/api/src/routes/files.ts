import { ENTRY_STATUSES, ENTRY_TYPES, MEDIA_KINDS } from '@firmstack/model/entries';
import { z } from 'zod';
import { createPageSchema, hashSchema, idSchema, paginationFields, textSchema } from '../fields.ts';
import { defineRoute } from '../route.ts';

export const fileEntrySchema = z
  .object({
    path: z
      .string()
      .describe('Empty for an upload that is not a container. Bytes that are not valid UTF-8 are encoded as %XX.'),
    type: z.enum(ENTRY_TYPES),
    size: z.number(),
    mode: z.number().nullable(),
    uid: z.number().nullable(),
    gid: z.number().nullable(),
    blake3: hashSchema.nullable(),
    link_target: z.string().nullable(),
    device: z.string().nullable().describe('The device type and numbers, such as `c 5:1`.'),
    status: z.enum(ENTRY_STATUSES),
    format: z.string().nullable().describe('The detected container format of this entry.'),
    header: z
      .record(z.string(), z.string())
      .describe('Header fields by `format.field`, such as `uimage.load_address`.'),
    xattrs: z.record(z.string(), z.string()).describe('Extended attributes. A binary value is `0x` and hexadecimal.'),
    architecture: z.string().nullable().describe('Null unless the entry is a program.'),
    media: z.enum(MEDIA_KINDS).nullable(),
  })
  .meta({ id: 'FileEntry' });

export const listedEntrySchema = fileEntrySchema.extend({ has_children: z.boolean() });

export type FileEntry = z.output<typeof fileEntrySchema>;
export type ListedEntry = z.output<typeof listedEntrySchema>;

export const entryFilterSchema = z.object({
  id: idSchema,
  ...paginationFields,
  dir: textSchema.optional().describe('List only the children of this directory or container. Empty for the root.'),
  q: textSchema.optional().describe('A substring of the path.'),
});

const mediaInputSchema = z.object({ id: idSchema, blake3: hashSchema });

export const fileRoutes = {
  listFiles: defineRoute({
    method: 'GET',
    path: '/api/imports/{id}/files',
    summary:
      'List entries in path order, including those of nested containers. Returns 409 until the import is extracted.',
    input: entryFilterSchema,
    output: createPageSchema(listedEntrySchema),
  }),
  getFile: defineRoute({
    method: 'GET',
    path: '/api/imports/{id}/file',
    summary: 'Get an entry.',
    input: z.object({ id: idSchema, path: textSchema }),
    output: listedEntrySchema,
  }),
  getBlob: defineRoute({
    method: 'GET',
    path: '/api/blobs/{blake3}',
    summary: "Download a file's content. Supports `Range`.",
    input: z.object({
      blake3: hashSchema,
      name: textSchema.optional().describe('The file name for the `Content-Disposition` header.'),
    }),
    output: 'application/octet-stream',
  }),
  getBlobs: defineRoute({
    method: 'GET',
    path: '/api/blobs',
    summary: 'Download up to 100 files, concatenated in request order. Split the body by the `size` of their entries.',
    input: z.object({ blake3: z.union([hashSchema, z.array(hashSchema).max(100)]) }),
    output: 'application/octet-stream',
  }),
  getMedia: defineRoute({
    method: 'GET',
    path: '/api/imports/{id}/media/{blake3}',
    summary: "Get the media stage's results for a file.",
    input: mediaInputSchema,
    output: z.object({
      metadata: z.record(z.string(), z.unknown()).describe('The JSON output of ffprobe.'),
      thumbnail: z.string().nullable().describe('The content type of the thumbnail.'),
      preview: z.string().nullable().describe('The content type of the preview.'),
    }),
  }),
  getRendition: defineRoute({
    method: 'GET',
    path: '/api/imports/{id}/media/{blake3}/{rendition}',
    summary: 'Download a thumbnail or a browser-compatible preview. Supports `Range`.',
    input: mediaInputSchema.extend({ rendition: z.enum(['thumbnail', 'preview']) }),
    output: '*/*',
  }),
};
