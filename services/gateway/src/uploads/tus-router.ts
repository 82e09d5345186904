import type { UnfinishedUploads } from '@firmstack/domain/imports/intake';
import { FirmstackError, isUuid } from '@firmstack/model';
import { type Locker, MemoryLocker, Server } from '@tus/server';
import { Router } from 'express';
import { v7 as uuid } from 'uuid';
import type { Gateway } from '../gateway.ts';
import { logServerError, toErrorResponse } from '../http/errors.ts';
import { sendContinue } from '../http/server.ts';
import { TusStore } from './tus-store.ts';

const UPLOADS_PATH = '/api/uploads';

/** Serves resumable uploads over the tus 1.0 protocol. */
export function createResumableUploadRouter(gateway: Gateway): Router {
  const tusServer = new Server({
    path: UPLOADS_PATH,
    datastore: new TusStore(gateway),
    locker: createCrossGatewayLocker(gateway.unfinishedUploads),
    namingFunction: () => uuid(),
    getFileIdFromRequest: (_request, id) => (id && isUuid(id) ? id.toLowerCase() : undefined),
    relativeLocation: true,
    allowedOrigins: () => false,
    disableTerminationForFinishedUploads: true,
    onResponseError(request, thrown) {
      if (!(thrown instanceof Error)) return undefined;
      const errorResponse = toErrorResponse(thrown);
      logServerError(gateway.log, errorResponse, request.method, UPLOADS_PATH);
      for (const [name, value] of errorResponse.headers) request.runtime?.node?.res?.setHeader(name, value);
      return { status_code: errorResponse.status, body: JSON.stringify(errorResponse.body) };
    },
  });
  return Router().all(`${UPLOADS_PATH}{/:id}`, async (request, response, next) => {
    if (request.method === 'GET') return next();
    await gateway.access.authorize(request);
    sendContinue(request, response);
    return tusServer.handle(request, response);
  });
}

/**
 * Creates a locker that excludes concurrent requests for one upload across gateways. Within a gateway, a new request
 * aborts a stalled one. A lock that another gateway holds causes a `locked` error.
 */
function createCrossGatewayLocker(unfinishedUploads: UnfinishedUploads): Locker {
  const localLocker = new MemoryLocker();
  return {
    newLock(id) {
      const localLock = localLocker.newLock(id);
      const heldLocks = new AsyncDisposableStack();
      return {
        async lock(signal, requestRelease) {
          await localLock.lock(signal, requestRelease);
          await using acquiredLocks = new AsyncDisposableStack();
          acquiredLocks.defer(() => localLock.unlock());
          // A new upload is not visible to other gateways and a finished upload is immutable, so neither needs the
          // shared lock.
          if ((await unfinishedUploads.find(id)) && !acquiredLocks.use(await unfinishedUploads.lock(id))) {
            throw new FirmstackError('locked', 'Another gateway is receiving this upload. Try again soon.');
          }
          heldLocks.use(acquiredLocks.move());
        },
        unlock: () => heldLocks.disposeAsync(),
      };
    },
  };
}
