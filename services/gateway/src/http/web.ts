import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import express, { type Response, type Router } from 'express';

const BUILD_DIR = fileURLToPath(new URL('../../../../packages/web/dist', import.meta.url));

const CONTENT_SECURITY_POLICY =
  "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

const allowScripts = (response: Pick<Response, 'setHeader'>) =>
  response.setHeader('content-security-policy', CONTENT_SECURITY_POLICY);

/** Serves the built UI, which contains no data and so needs no token. The URL of every view returns `index.html`. */
export function createWebUiRouter(): Router {
  return express
    .Router()
    .use('/assets', express.static(join(BUILD_DIR, 'assets'), { immutable: true, maxAge: '1y' }))
    .use(express.static(BUILD_DIR, { index: false, setHeaders: allowScripts }))
    .get(/^\/(?!api\/|assets\/)/, (_request, response, next) => {
      allowScripts(response);
      response.sendFile('index.html', { root: BUILD_DIR }, (error) => error && next());
    });
}
