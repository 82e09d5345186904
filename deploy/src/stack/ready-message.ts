import type { Config } from '@firmstack/config';
import { getTokenFile } from '@firmstack/config';
import { quoteShellArgument } from '../terminal.ts';
import type { PrivateBroker } from './rabbitmq.ts';

/** Returns the connection instructions. They are often logged, so they contain the paths of secrets, not the values. */
export async function createReadyMessage(gatewayUrl: string, config: Config, broker?: PrivateBroker): Promise<string> {
  const lines = [`Firmstack is ready at ${gatewayUrl}`];
  const needsToken = (await fetch(`${gatewayUrl}/api/info`, { method: 'HEAD' })).status === 401;
  const tokenFile = getTokenFile(config.data_dir);
  if (needsToken) lines.push(`  Token     ${config.token ? 'the value of the setting "token"' : `in ${tokenFile}`}`);

  const tokenPlaceholder = config.token ? 'TOKEN' : `$(cat ${quoteShellArgument(tokenFile)})`;
  const headerOption = needsToken ? `-H "Authorization: Bearer ${tokenPlaceholder}" ` : '';
  lines.push(`  Upload    curl ${headerOption}-F f=@image.bin ${gatewayUrl}/upload`);

  if (broker) {
    const { origin, username } = new URL(broker.managementUrl);
    lines.push(`  RabbitMQ  ${origin}, as ${username} with the password in ${broker.credentialsFile}`);
  }
  return `\n${lines.join('\n')}\nPress Ctrl-C to stop.\n\n`;
}
