import { getScratchQuotas } from '@firmstack/config';
import { registerProfile } from '@firmstack/domain/analyses';
import {
  createAnalysisHandler,
  estimateAnalysisResources,
  getAnalysisLimits,
} from '@firmstack/domain/analyses/execution';
import { startComparisonPlanner } from '@firmstack/domain/comparisons';
import { openComparisonWorker } from '@firmstack/domain/comparisons/execution';
import { createConsumerContext } from '@firmstack/domain/context';
import { createJobHandler } from '@firmstack/domain/jobs/execution';
import { TASK_LOG_FIELDS } from '@firmstack/domain/monitoring';
import { GhidraEngine, getAnalysisProfile, locateToolchain } from '@firmstack/ghidra';
import { getErrorMessage } from '@firmstack/model';
import { consumeLane, type Service, withServerConnections } from '@firmstack/queue';
import { runService } from '@firmstack/runtime/service';

async function runAnalysisConsumer(service: Service): Promise<void> {
  const { config, db, log, stopSignal } = service;
  const toolchain = await locateToolchain();
  const consumerContext = await createConsumerContext(service);
  await registerProfile(db, getAnalysisProfile(toolchain));

  const analysisLanePromise = consumeLane(service, {
    lane: 'analysis',
    logFields: TASK_LOG_FIELDS,
    slots: config.analysis_workers,
    scratchQuotaBytes: getScratchQuotas(config).analysisBytes,
    governed: {
      maxSlots: config.analysis_max_slots,
      estimateResources: async (task) => estimateAnalysisResources(config, task),
    },
    createWorker(dir) {
      const engine = new GhidraEngine({ toolchain, sandbox: consumerContext.sandbox, dir });
      if (config.warm_ghidra) {
        engine.warmUp(getAnalysisLimits(config, 0)).then(
          () => log.info('Ghidra is ready'),
          (error) => stopSignal.aborted || log.error({ error: getErrorMessage(error) }, 'Ghidra did not start'),
        );
      }
      return {
        handlers: {
          analysis: createAnalysisHandler({ ...consumerContext, toolchain, engine }),
          job: createJobHandler(consumerContext),
        },
        close: () => engine.close(),
      };
    },
  });

  // Comparisons have their own slot, so that they never wait for Ghidra.
  const planner = startComparisonPlanner(service);
  const comparisonLanePromise = consumeLane(service, {
    lane: 'comparison',
    logFields: TASK_LOG_FIELDS,
    slots: 1,
    scratchQuotaBytes: 0,
    createWorker: () => openComparisonWorker(service),
  }).then(planner.stop);

  await Promise.all([analysisLanePromise, comparisonLanePromise]);
}

await runService('analysis', withServerConnections('consumer', runAnalysisConsumer));
