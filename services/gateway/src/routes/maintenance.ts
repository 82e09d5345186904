import type { maintenanceRoutes } from '@firmstack/api';
import { checkArchive, collectGarbage } from '@firmstack/domain/maintenance';
import { exportBackup } from '@firmstack/domain/maintenance/backup';
import type { Gateway } from '../gateway.ts';
import type { Handlers } from '../http/mount.ts';

export function createMaintenanceHandlers(gateway: Gateway): Handlers<typeof maintenanceRoutes> {
  return {
    async collectGarbage(_input, { response }) {
      response.setTimeout(0);
      const report = await collectGarbage(gateway);
      return {
        freed_bytes: report.freedBytes,
        removed_packs: report.removedPacks,
        written_packs: report.writtenPacks,
        deferred_packs: report.deferredPacks,
      };
    },

    async checkArchive({ rebuild }, { response }) {
      response.setTimeout(0);
      const report = await checkArchive(gateway, { rebuild });
      return {
        ok: report.ok,
        blobs: report.blobs,
        size: report.sizeBytes,
        damaged_blobs: report.damaged.map(({ blake3 }) => blake3),
        damaged_packs: report.damagedPacks,
        affected_imports: report.affectedImports,
        unknown_roots: report.unknownRecords.length,
        outdated_roots: report.outdatedRoots,
        outdated_names: report.outdatedNameCount,
        restored_imports: report.restoredImportCount,
      };
    },

    exportBackup(request, { response }) {
      response.setTimeout(0);
      return exportBackup(gateway, request, () => response.type('application/x-tar'));
    },
  };
}
