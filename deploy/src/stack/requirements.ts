import type { Config } from '@firmstack/config';
import { checkDatabase, openDatabase } from '@firmstack/database';
import { toFirmstackError } from '@firmstack/model';
import { checkBroker } from '@firmstack/queue';
import { execa } from 'execa';

/** Video previews use `-fps_mode`, which ffmpeg 5.1 added. */
const MIN_FFMPEG_VERSION = '5.1';

/** Returns the server's version, or throws the error that a service would fail with. */
export async function checkPostgresServer(url: string): Promise<string> {
  await using db = openDatabase(url, { maxConnections: 1 });
  return await checkDatabase(db);
}

/** Throws on a permanent error from a configured server. Ignores an unreachable server, which the services retry. */
export async function checkExternalServers({ database_url, amqp_url }: Config): Promise<void> {
  const checks = [database_url && checkPostgresServer(database_url), amqp_url && checkBroker(amqp_url)];
  for (const result of await Promise.allSettled(checks)) {
    if (result.status === 'rejected' && toFirmstackError(result.reason).kind === 'permanent') throw result.reason;
  }
}

/** Returns a warning if ffmpeg is too old for video. Images and audio still work, so the start continues. */
export async function getFfmpegWarning(): Promise<{ detail: string; remedy: string } | undefined> {
  const { stdout } = await execa('ffmpeg', ['-version'], { reject: false });
  // A build from git has no release number.
  const version = /^ffmpeg version n?(\d+\.[\d.]*\d)/.exec(stdout ?? '')?.[1];
  if (!version || version.localeCompare(MIN_FFMPEG_VERSION, 'en', { numeric: true }) >= 0) return undefined;
  return {
    detail: `ffmpeg ${version} is installed, but video previews require ${MIN_FFMPEG_VERSION} or later.`,
    remedy: 'Use Debian 12 or Ubuntu 24.04, or later, or Docker Compose.',
  };
}
