import { openArchive } from '@firmstack/archive';
import { archiveExistingNames } from '@firmstack/domain/annotations';
import { Intake, reconcileSpool, Spool, UnfinishedUploads } from '@firmstack/domain/imports/intake';
import { loadPendingRestore } from '@firmstack/domain/maintenance/backup';
import { type Service, ServiceRegistration, withServerConnections } from '@firmstack/queue';
import { PeriodicTask } from '@firmstack/runtime/periodic-task';
import { runService, waitForAbort } from '@firmstack/runtime/service';
import { createApp } from './app.ts';
import { AccessControl } from './http/access.ts';
import { startServer } from './http/server.ts';

async function runGateway(service: Service): Promise<void> {
  const { config, db, log, stopSignal } = service;
  const access = await AccessControl.load(config, db);
  const archive = await openArchive(db, config);
  await loadPendingRestore({ ...service, archive });
  await archiveExistingNames({ archive, db });
  const spool = await Spool.open(config);
  const registration = await ServiceRegistration.register(service, 'gateway', spool.incomingDir);
  const intake = new Intake({ ...service, spool, registration });
  const unfinishedUploads = new UnfinishedUploads(spool.unfinishedUploadsDir);
  const spoolRecovery = new PeriodicTask(
    { name: 'spool recovery', intervalMs: config.lease_duration / 2, log },
    async () => {
      await reconcileSpool({ db, log, spool, intake });
      await unfinishedUploads.removeAbandoned();
    },
  );

  const server = await startServer(
    createApp({ ...service, access, archive, spool, intake, unfinishedUploads }),
    config,
  );
  log.info({ host: config.host, port: server.port }, 'listening');

  await waitForAbort(stopSignal);
  await server.close();
  await spoolRecovery.stop();
  await registration.unregister();
}

await runService('gateway', withServerConnections('gateway', runGateway));
