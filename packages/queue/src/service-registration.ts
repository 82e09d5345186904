import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Role } from '@firmstack/database';
import { PeriodicTask } from '@firmstack/runtime/periodic-task';
import type { SlotCapacity } from './admission.ts';
import { pruneServices, registerService, unregisterService } from './queries/services.ts';
import type { Service } from './service.ts';

const SERVICE_DIRECTORY_PATTERN = /^([0-9a-f-]{36})(\.abandoned)?$/;

/**
 * Registers this service and its slot count in Postgres, with a heartbeat. Its temporary files are in `dir`, next to
 * those of the other services. If it crashes, another service removes that directory.
 */
export class ServiceRegistration {
  readonly id = randomUUID();
  readonly dir: string;
  readonly #service: Service;
  readonly #role: Role;
  readonly #parentDir: string;
  #capacity: SlotCapacity = { slots: 0, limitedBy: null };
  #heartbeat: PeriodicTask | undefined;
  #cleanup: PeriodicTask | undefined;

  private constructor(service: Service, role: Role, parentDir: string) {
    this.#service = service;
    this.#role = role;
    this.#parentDir = parentDir;
    this.dir = join(parentDir, this.id);
  }

  static async register(service: Service, role: Role, parentDir: string): Promise<ServiceRegistration> {
    const registration = new ServiceRegistration(service, role, parentDir);
    await mkdir(parentDir, { recursive: true, mode: 0o700 });
    await registration.#sendHeartbeat();
    const { log, config } = service;
    registration.#heartbeat = new PeriodicTask({ name: 'heartbeat', intervalMs: config.lease_duration / 4, log }, () =>
      registration.#sendHeartbeat(),
    );
    registration.#cleanup = new PeriodicTask({ name: 'cleanup', intervalMs: config.lease_duration, log }, () =>
      registration.#removeAbandonedDirectories(),
    );
    return registration;
  }

  async publishCapacity(capacity: SlotCapacity): Promise<void> {
    this.#capacity = capacity;
    await this.#heartbeat?.trigger();
  }

  async unregister(): Promise<void> {
    await Promise.all([this.#heartbeat?.stop(), this.#cleanup?.stop()]);
    await rm(this.dir, { recursive: true, force: true });
    // If Postgres is down, the registration expires instead.
    await unregisterService(this.#service.db, this.id).catch(() => {});
  }

  async #sendHeartbeat(): Promise<void> {
    const { db, config } = this.#service;
    await registerService(db, { id: this.id, role: this.#role, ...this.#capacity }, config.lease_duration);
    if (process.env.FS_HEALTH_FILE) await writeFile(process.env.FS_HEALTH_FILE, '');
  }

  async #removeAbandonedDirectories(): Promise<void> {
    // List the directories first, because a service registers before it creates its directory.
    const names = await readdir(this.#parentDir);
    const { db, config } = this.#service;
    const liveServiceIds = await pruneServices(db, config.lease_duration);
    for (const name of names) {
      const [, ownerId] = SERVICE_DIRECTORY_PATTERN.exec(name) ?? [];
      if (!ownerId || ownerId === this.id || (liveServiceIds.has(ownerId) && name === ownerId)) continue;
      // Rename atomically first, so that an owner that was only suspended finds all of its files or none.
      const renamedDir = join(this.#parentDir, `${randomUUID()}.abandoned`);
      await rename(join(this.#parentDir, name), renamedDir).catch(() => {});
      await rm(renamedDir, { recursive: true, force: true });
    }
  }
}
