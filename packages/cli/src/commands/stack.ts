import type { Finding } from '@firmstack/deploy';
import { getErrorMessage, hasErrorCode } from '@firmstack/model/errors';
import { createCommand } from '../command.ts';
import { type ConnectionOptions, resolveConnection } from '../connection.ts';
import { EXIT_CODES } from '../exit-codes.ts';
import { applyStyle, dimText, formatTable, printResult } from '../terminal.ts';

const STATUS_COLORS = { ok: 'green', warning: 'yellow', failed: 'red' } as const;

export const upCommand = createCommand('up')
  .description('install missing dependencies and run Firmstack locally until Ctrl-C')
  .action(async ({ json }) => {
    const { runStack } = await import('@firmstack/deploy');
    await runStack({ json });
  });

export const doctorCommand = createCommand('doctor')
  .description('check the dependencies and the gateway, and suggest fixes')
  .action(async (options) => {
    const { diagnoseDependencies } = await import('@firmstack/deploy');
    const findings = (await Promise.all([diagnoseDependencies(), checkGateway(options)])).flat();
    const ok = findings.every(({ status }) => status !== 'failed');
    if (!ok) process.exitCode = EXIT_CODES.failed;
    printResult(options, { ok, items: findings }, () =>
      formatTable(
        findings.flatMap(({ name, status, detail, remedy }) => [
          [applyStyle(STATUS_COLORS[status], status), name, detail],
          ...(remedy ? [['', '', dimText(remedy)]] : []),
        ]),
      ),
    );
  });

async function checkGateway(options: ConnectionOptions): Promise<Finding> {
  const name = 'Gateway';
  try {
    const connection = await resolveConnection(options);
    const { versions, access } = await connection.call('getInfo', {});
    await connection.call('ready', {});
    return { name, status: 'ok', detail: `${versions.firmstack} at ${connection.baseUrl}, with ${access} access` };
  } catch (error) {
    // Users run `doctor` before the first start, so an unreachable local gateway is only a warning.
    const isLocalStackStopped = hasErrorCode(error, 'unreachable') && !options.url && !process.env.FS_URL;
    return { name, status: isLocalStackStopped ? 'warning' : 'failed', detail: getErrorMessage(error) };
  }
}
