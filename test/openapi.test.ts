import { once } from 'node:events';
import { createServer } from 'node:http';
import { Client, routes } from '@firmstack/api';
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { createShellTool } from './support/gates.ts';
import { compileTinyProgram, createPictureUpload, createTarUpload } from './support/inputs.ts';
import { startStack, waitUntil } from './support/stack.ts';

// Other tests validate responses against the zod schemas of the routes. These tests validate them against the published
// OpenAPI document, with validators that are independent of zod.

const TUS_HEADERS = { 'tus-resumable': '1.0.0' };

let stack;
let openApiDocument;
let operations;
const ajv = addFormats(new Ajv2020({ strictSchema: false, allowUnionTypes: true }));
const successfulOperationIds = new Set();

beforeAll(async () => {
  const tools = { succeeds: createShellTool(''), fails: createShellTool('exit 1') };
  stack = await startStack({ settings: { tools, download_hosts: '127.0.0.1', analysis_workers: 1 } });
  openApiDocument = await (await fetch(`${stack.url}/api/openapi.json`)).json();
  operations = Object.entries(openApiDocument.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );
});
afterAll(() => stack?.stop());

function expectToMatchSchema(schema, value, label) {
  ajv.validate({ ...schema, components: openApiDocument.components }, value);
  expect(ajv.errors ?? [], `${label}: ${JSON.stringify(value)}`).toEqual([]);
}

/**
 * Sends a request to the operation `name`, and validates the request and the response against the document. Returns the
 * parsed body if the document has a schema for it, and the `Response` otherwise.
 */
async function callOperation(name, input = {}, { expectedStatus = undefined, ...init } = {}) {
  const { path, method, parameters, requestBody, responses } = operations.find(
    (operation) => operation.operationId === name,
  );
  const bodyFields = { ...input };
  for (const { name: key, schema, required } of (parameters ?? []).filter((parameter) => parameter.in !== 'header')) {
    if (!expectedStatus && (required || key in bodyFields))
      expectToMatchSchema(schema, bodyFields[key], `${name}.${key}`);
    delete bodyFields[key];
  }
  const bodySchema = requestBody?.content['application/json']?.schema;
  expectToMatchSchema(bodySchema ?? { type: 'object', maxProperties: 0 }, bodyFields, `the body of ${name}`);
  const url =
    name in routes
      ? new Client({ baseUrl: stack.url }).buildUrl(name, input)
      : stack.url + path.replace('{id}', input.id);
  const response = await fetch(url, { method, body: bodySchema && JSON.stringify(bodyFields), ...init });

  if (expectedStatus) expect(response.status, name).toBe(expectedStatus);
  else expect(Object.keys(responses), `the status of ${name}`).toContain(String(response.status));
  if (response.ok) successfulOperationIds.add(name);
  const { content, headers = {} } = responses[response.status] ?? responses.default;
  for (const header of Object.keys(headers)) expect(response.headers.has(header), `${name}: ${header}`).toBe(true);
  const contentType = response.headers.get('content-type')?.split(';')[0];
  const mediaTypeObject = content?.[contentType] ?? content?.['*/*'];
  if (content) expect(mediaTypeObject, `the content type ${contentType} of ${name}`).toBeDefined();
  if (!mediaTypeObject?.schema) {
    await response.body?.cancel();
    return response;
  }
  const body = await response.json();
  expectToMatchSchema(mediaTypeObject.schema, body, name);
  return body;
}

const pollUntilCompleted = (name, input) =>
  waitUntil(() => callOperation(name, input).then((body) => body.state === 'completed' && body));

async function uploadRelease(version, picture) {
  const files = { game: await compileTinyProgram(version), 'game.conf': `balls = ${version}\n`, 'logo.png': picture };
  const body = new FormData();
  body.append('file', new Blob([(await createTarUpload(files)).bytes]), 'card.tar');
  const { accepted } = await callOperation(
    'upload',
    { product: 'pinball', version: `${version}`, media: true },
    { body },
  );
  return accepted[0].id;
}

test('the document is valid OpenAPI 3.1 and contains only valid schemas', async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(openApiDocument))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  validator.resolveRefs();
  for (const schema of Object.values(openApiDocument.components.schemas)) expect(ajv.validateSchema(schema)).toBe(true);
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  for (const { path, parameters = [] } of operations) {
    const declaredParameters = parameters.filter((parameter) => parameter.in === 'path').map(({ name }) => `{${name}}`);
    expect(declaredParameters.sort()).toEqual((path.match(/{\w+}/g) ?? []).sort());
  }
  expect(Object.keys(openApiDocument.paths)).toEqual(
    expect.arrayContaining(['/upload', '/api/uploads', '/api/uploads/{id}', '/api/events', '/metrics']),
  );
});

test('error responses match the document, and its schemas reject extra and missing fields', async () => {
  await callOperation('getImport', { id: crypto.randomUUID() }, { expectedStatus: 404 });
  await callOperation('listImports', { limit: 1001 }, { expectedStatus: 400 });
  await callOperation('upload', {}, { expectedStatus: 400 });
  await callOperation('getInfo', {}, { expectedStatus: 403, headers: { origin: 'http://elsewhere.test' } });
  await callOperation('createUpload', {}, { expectedStatus: 412 });

  const info = await callOperation('getInfo');
  const { schema } = openApiDocument.paths['/api/info'].get.responses[200].content['application/json'];
  expect(() => expectToMatchSchema(schema, { ...info, extra: 1 }, 'info')).toThrow();
  expect(() => expectToMatchSchema(schema, { ...info, access: undefined }, 'info')).toThrow();
});

test('every operation has a successful response that matches the document', { timeout: 300_000 }, async () => {
  const { bytes: picture } = createPictureUpload();
  const [olderId, id] = [await uploadRelease(1, picture), await uploadRelease(2, picture)];
  const sides = { from: 'pinball@1', to: 'pinball@2' };
  await callOperation('getActivity');
  const { items: files } = await pollUntilCompleted('compareFiles', sides);
  for (const importId of [olderId, id]) await stack.waitForImport(importId, 'completed', { timeoutMs: 240_000 });

  for (const name of ['health', 'ready', 'getEvents', 'getMetrics', 'getOpenApi', 'getInfo', 'signOut'])
    await callOperation(name);
  for (const name of ['listImports', 'listProducts', 'listReleases', 'getSignatureCoverage']) await callOperation(name);
  for (const name of ['getImport', 'listImportAttempts', 'listFiles', 'listPrograms', 'getOriginal'])
    await callOperation(name, { id });
  await callOperation('signIn', { token: 'any' });
  const { blake3 } = await callOperation('getFile', { id, path: 'logo.png' });
  await callOperation('getBlob', { blake3 }, { expectedStatus: 206, headers: { range: 'bytes=0-3' } });
  await callOperation('getBlobs', { blake3: [blake3, blake3] });
  await callOperation('getMedia', { id, blake3 });
  await callOperation('getRendition', { id, blake3, rendition: 'thumbnail' });

  await callOperation('findComparedPath', { ...sides, path: 'game.conf' });
  const configChange = files.find(({ path }) => path === 'game.conf');
  await callOperation('compareText', { from: configChange.from.blake3, to: configChange.to.blake3 });
  const [program] = (await pollUntilCompleted('comparePrograms', sides)).items;
  const analyses = { from: program.from.analysis_id, to: program.to.analysis_id };
  const [pair] = (await pollUntilCompleted('compareFunctions', { ...analyses, change: ['modified'] })).items;
  const functionInput = { id: analyses.to, address: pair.to.address };
  await pollUntilCompleted('compareCode', { ...analyses, to_address: functionInput.address });
  await callOperation('nameFunction', { ...functionInput, name: 'renamed', note: 'a note' });
  for (const name of ['getAnalysis', 'listFunctions', 'getGzf', 'getSource', 'exportNames'])
    await callOperation(name, { id: functionInput.id });
  await callOperation('importNames', { id: functionInput.id, file: `again ${functionInput.address} f\n` });
  for (const name of ['getFunction', 'listFunctionMatches']) await callOperation(name, functionInput);
  await pollUntilCompleted('getFunctionHistory', functionInput);
  await callOperation('syncSignatures');
  expect((await callOperation('search', { q: 'answer' })).items).not.toEqual([]);

  const [job, failingJob] = [
    await callOperation('submitJob', { tool: 'succeeds', input: id }),
    await callOperation('submitJob', { tool: 'fails', input: id }),
  ];
  await callOperation('cancelJob', { id: failingJob.id });
  await callOperation('retryJob', { id: failingJob.id });
  await stack.waitForJob(job.id);
  await callOperation('cancelJob', { id: failingJob.id });
  await callOperation('listJobs');
  for (const name of ['getJob', 'listJobFiles', 'listJobAttempts']) await callOperation(name, { id: job.id });
  await callOperation('choosePrograms', { id, paths: ['game'] });

  const createTusUpload = async () => {
    const response = await callOperation('createUpload', {}, { headers: { ...TUS_HEADERS, 'upload-length': '4' } });
    return { id: response.headers.get('location').split('/').at(-1) };
  };
  await callOperation('describeUploads');
  await callOperation('abandonUpload', await createTusUpload(), { headers: TUS_HEADERS });
  const tusUpload = await createTusUpload();
  const headers = { ...TUS_HEADERS, 'upload-offset': '0', 'content-type': 'application/offset+octet-stream' };
  await callOperation('appendToUpload', tusUpload, { headers, body: 'tiny' });
  await callOperation('getUploadOffset', tusUpload, { headers: TUS_HEADERS });
  for (const name of ['cancelImport', 'retryImport', 'reextractImport']) {
    await stack.waitForImport(tusUpload.id);
    await callOperation(name, tusUpload);
  }

  const originServer = createServer((_request, response) => response.end('served')).listen(0, '127.0.0.1');
  onTestFinished(() => void originServer.close());
  await once(originServer, 'listening');
  await callOperation('importFromUrl', { url: `http://127.0.0.1:${originServer.address().port}/image.bin` });
  await stack.waitUntilIdle();
  await callOperation('deleteImport', tusUpload);
  for (const name of ['collectGarbage', 'checkArchive', 'exportBackup']) await callOperation(name);

  expect(operations.map(({ operationId }) => operationId).filter((name) => !successfulOperationIds.has(name))).toEqual(
    [],
  );
});
