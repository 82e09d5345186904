import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';

export function postFiles(url, files, { fields = {}, headers = {}, signal = undefined } = {}) {
  const body = new FormData();
  for (const [index, { name, bytes }] of files.entries()) body.append(`file${index}`, new Blob([bytes]), name);
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return fetch(url, { method: 'POST', body, headers, signal });
}

/**
 * Starts an upload with `Expect: 100-continue`, as curl does, and leaves it unfinished. Resolves after the gateway has
 * sent 100 Continue and `bytes` have been written, or after it has rejected the request with the response `rejection`.
 */
export async function beginUpload(baseUrl, bytes) {
  const headers = { 'content-type': 'multipart/form-data; boundary=boundary', expect: '100-continue' };
  const clientRequest = request(`${baseUrl}/upload`, { method: 'POST', headers, agent: false }).on('error', () => {});
  const finalResponse = once(clientRequest, 'response').then(async ([response]) => ({
    status: response.statusCode,
    headers: response.headers,
    body: JSON.parse(await text(response)),
  }));
  // Suppress `unhandledRejection` for an upload that is aborted. `finish` rejects with the error.
  finalResponse.catch(() => {});
  const rejection = await Promise.race([once(clientRequest, 'continue').then(() => undefined), finalResponse]);
  if (rejection) clientRequest.destroy();
  else {
    clientRequest.write('--boundary\r\nContent-Disposition: form-data; name="f"; filename="image.bin"\r\n\r\n');
    clientRequest.write(bytes);
  }
  return {
    rejection,
    abort: () => clientRequest.destroy(),
    finish() {
      clientRequest.end('\r\n--boundary--\r\n');
      return finalResponse;
    },
  };
}
