import { getScratchQuotas } from '@firmstack/config';
import { createConsumerContext } from '@firmstack/domain/context';
import { requestExtractionUpgrades } from '@firmstack/domain/imports';
import { Spool } from '@firmstack/domain/imports/intake';
import {
  createExtractionUpgradeHandler,
  createPreparationHandler,
  estimatePreparationResources,
  readLuksKeys,
} from '@firmstack/domain/imports/preparation';
import { createJobHandler } from '@firmstack/domain/jobs/execution';
import { TASK_LOG_FIELDS } from '@firmstack/domain/monitoring';
import { Extractor } from '@firmstack/extract';
import { getErrorMessage } from '@firmstack/model';
import { consumeLane, type Service, withServerConnections } from '@firmstack/queue';
import { PeriodicTask } from '@firmstack/runtime/periodic-task';
import { runService } from '@firmstack/runtime/service';

async function runPreparationConsumer(service: Service): Promise<void> {
  const { config, db, log } = service;
  const spool = await Spool.open(config);
  const consumerContext = await createConsumerContext(service);
  const luksKeys = await readLuksKeys(config);
  const upgradeScheduler = new PeriodicTask(
    { name: 'extraction upgrades', intervalMs: config.lease_duration, log },
    () => requestExtractionUpgrades(db),
  );

  await consumeLane(service, {
    lane: 'preparation',
    logFields: TASK_LOG_FIELDS,
    slots: config.preparation_workers,
    scratchQuotaBytes: getScratchQuotas(config).preparationBytes,
    governed: {
      maxSlots: config.preparation_max_slots,
      estimateResources: (task) => estimatePreparationResources({ ...consumerContext, spool }, task),
    },
    createWorker(dir) {
      const uploadDirs = [config.spool_dir, config.failed_dir];
      const extractor = new Extractor({ sandbox: consumerContext.sandbox, dir, uploadDirs });
      extractor.startParser().catch((error) => log.warn({ error: getErrorMessage(error) }, 'the parser did not start'));
      const context = { ...consumerContext, spool, extractor, luksKeys };
      return {
        handlers: {
          preparation: createPreparationHandler(context),
          extraction_upgrade: createExtractionUpgradeHandler(context),
          job: createJobHandler(consumerContext),
        },
        close: () => extractor.close(),
      };
    },
  });
  await upgradeScheduler.stop();
}

await runService('preparation', withServerConnections('consumer', runPreparationConsumer));
