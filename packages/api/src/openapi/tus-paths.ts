import type { oas31, ZodOpenApiOperationObject, ZodOpenApiPathsObject } from 'zod-openapi';
import { errorResponseSchema } from '../fields.ts';
import { uploadOptionsSchema } from '../routes/imports.ts';

const stringSchema = { type: 'string' } as const;
const byteCountSchema = { type: 'integer', minimum: 0 } as const;

const createRequestHeader = (name: string, schema: oas31.SchemaObject, description: string) =>
  ({ name, in: 'header', required: true, description, schema }) as const;

const createResponseHeaders = (schemas: Record<string, oas31.SchemaObject>) =>
  Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, { required: true, schema }]));

const versionHeader = createRequestHeader('Tus-Resumable', { const: '1.0.0' }, 'The tus protocol version.');
const idParameter = { name: 'id', in: 'path', required: true, schema: { type: 'string', format: 'uuid' } } as const;
const chunkContent = { 'application/offset+octet-stream': {} };
const metadataKeyList = ['filename', ...Object.keys(uploadOptionsSchema.shape)].map((key) => `\`${key}\``).join(', ');

function createTusOperation(operation: ZodOpenApiOperationObject): ZodOpenApiOperationObject {
  const errorResponse = {
    description: 'An error. Violations of the tus protocol are reported in plain text.',
    content: { 'application/json': { schema: errorResponseSchema }, '*/*': {} },
  };
  return { ...operation, tags: ['uploads'], responses: { ...operation.responses, default: errorResponse } };
}

/** The tus endpoints. They are not in the route table, because tus uses headers and a `Route` cannot declare them. */
export const tusPaths: ZodOpenApiPathsObject = {
  '/api/uploads': {
    options: createTusOperation({
      operationId: 'describeUploads',
      summary: 'Get the tus version and extensions that the gateway supports.',
      responses: {
        204: {
          description: 'Success.',
          headers: createResponseHeaders({ 'Tus-Version': stringSchema, 'Tus-Extension': stringSchema }),
        },
      },
    }),
    post: createTusOperation({
      operationId: 'createUpload',
      summary: 'Create a resumable upload. Returns 503 while the queue is full.',
      parameters: [
        versionHeader,
        createRequestHeader('Upload-Length', byteCountSchema, 'The file size in bytes.'),
        {
          ...createRequestHeader(
            'Upload-Metadata',
            stringSchema,
            `Comma-separated pairs of a key and a base64 value. Keys: ${metadataKeyList}.`,
          ),
          required: false,
        },
      ],
      requestBody: { description: 'The optional first chunk of the file.', content: chunkContent },
      responses: {
        201: {
          description: 'The last path segment of `Location` is the upload id.',
          headers: createResponseHeaders({ Location: stringSchema }),
        },
      },
    }),
  },
  '/api/uploads/{id}': {
    head: createTusOperation({
      operationId: 'getUploadOffset',
      summary: 'Get the number of bytes stored so far.',
      parameters: [idParameter, versionHeader],
      responses: {
        200: {
          description: 'Success.',
          headers: createResponseHeaders({ 'Upload-Offset': byteCountSchema, 'Upload-Length': byteCountSchema }),
        },
      },
    }),
    patch: createTusOperation({
      operationId: 'appendToUpload',
      summary: 'Append a chunk. After the last chunk, the upload becomes an import with the same id.',
      parameters: [
        idParameter,
        versionHeader,
        createRequestHeader('Upload-Offset', byteCountSchema, 'The file offset of the chunk.'),
      ],
      requestBody: { required: true, content: chunkContent },
      responses: {
        204: {
          description: 'The chunk is stored.',
          headers: createResponseHeaders({ 'Upload-Offset': byteCountSchema }),
        },
      },
    }),
    delete: createTusOperation({
      operationId: 'abandonUpload',
      summary: 'Delete an unfinished upload.',
      parameters: [idParameter, versionHeader],
      responses: { 204: { description: 'The upload is deleted.' } },
    }),
  },
};
