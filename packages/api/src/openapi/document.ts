import { z } from 'zod';
import {
  createDocument,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
  type ZodOpenApiRequestBodyObject,
  type ZodOpenApiResponsesObject,
} from 'zod-openapi';
import { errorResponseSchema } from '../fields.ts';
import { hasQueryInput, listPathParameters, type Route } from '../route.ts';
import { acceptedUploadsSchema, routes } from '../routes/index.ts';
import { tusPaths } from './tus-paths.ts';

const filePartSchema = z.string().meta({ format: 'binary', description: 'A file. Its field may have any name.' });

const createJsonContent = (schema: z.ZodType) => ({ 'application/json': { schema } });

const createHeaderParameter = (name: string, description: string) =>
  z
    .string()
    .optional()
    .meta({ param: { name, in: 'header', description } });

/** Returns true if the response body is read from the archive, so range and conditional requests are supported. */
const isServedFromArchive = ({ output }: Route) => output === 'application/octet-stream' || output === '*/*';

function createParameters(route: Route): z.ZodType[] {
  const pathParameters = listPathParameters(route);
  const parameters = Object.entries<z.ZodType>(route.input.shape)
    .filter(([name]) => pathParameters.includes(name) || hasQueryInput(route))
    .map(([name, schema]) =>
      // zod-openapi overrides `required` with true unless the schema is optional.
      schema.meta({ param: { name, in: pathParameters.includes(name) ? 'path' : 'query', required: false } }),
    );
  if (isServedFromArchive(route)) {
    parameters.push(createHeaderParameter('Range', 'A single byte range, such as `bytes=0-1023`.'));
  }
  if (route.output === acceptedUploadsSchema) {
    parameters.push(
      createHeaderParameter('Idempotency-Key', 'Repeating a request with the same key creates no duplicate.'),
    );
  }
  return parameters;
}

function createRequestBody(route: Route): ZodOpenApiRequestBodyObject | undefined {
  if (route.multipart) {
    const schema = z.object({ file: filePartSchema.optional(), ...route.input.shape }).catchall(filePartSchema);
    return { required: true, content: { 'multipart/form-data': { schema } } };
  }
  const pathParameters = listPathParameters(route);
  const fields = Object.entries<z.ZodType>(route.input.shape).filter(([name]) => !pathParameters.includes(name));
  if (hasQueryInput(route) || fields.length === 0) return undefined;
  const schema = z.object(Object.fromEntries(fields));
  const hasRequiredFields = !schema.safeParse({}).success;
  return {
    required: hasRequiredFields,
    content: createJsonContent(hasRequiredFields ? schema : schema.meta({ override: { required: [] } })),
  };
}

function createResponses(route: Route): ZodOpenApiResponsesObject {
  const content = typeof route.output === 'string' ? { [route.output]: {} } : createJsonContent(route.output);
  const statusDescriptions = Object.entries({
    [route.status ?? 200]: 'Success.',
    ...route.otherStatuses,
    ...(isServedFromArchive(route) && { 206: 'The requested byte range.' }),
  });
  return {
    ...Object.fromEntries(statusDescriptions.map(([status, description]) => [status, { description, content }])),
    ...(isServedFromArchive(route) && { 304: { description: "`If-None-Match` matches the content's hash." } }),
    default: { description: 'An error.', content: createJsonContent(errorResponseSchema) },
  };
}

function createOperation(operationId: string, route: Route): ZodOpenApiOperationObject {
  return {
    operationId,
    summary: route.summary,
    tags: [/^\/api\/(\w+)/.exec(route.path)?.[1] ?? (route.multipart ? 'uploads' : 'monitoring')],
    ...(route.isPublic && { security: [] }),
    parameters: createParameters(route),
    requestBody: createRequestBody(route),
    responses: createResponses(route),
  };
}

/** Returns the OpenAPI 3.1 document of the route table and the tus endpoints. */
export function createOpenApiDocument(version: string): Record<string, unknown> {
  const paths: ZodOpenApiPathsObject = {};
  for (const [operationId, route] of Object.entries<Route>(routes)) {
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: createOperation(operationId, route) };
  }
  return {
    ...createDocument({
      openapi: '3.1.0',
      info: { title: 'Firmstack', version },
      servers: [{ url: '/' }],
      // The empty requirement allows anonymous access, which a loopback gateway without a token accepts.
      security: [{ token: [] }, { session: [] }, {}],
      paths: { ...paths, ...tusPaths },
      components: {
        securitySchemes: {
          token: { type: 'http', scheme: 'bearer' },
          session: { type: 'apiKey', in: 'cookie', name: 'firmstack_session' },
        },
      },
    }),
  };
}
