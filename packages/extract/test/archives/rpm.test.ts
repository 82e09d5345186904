import { expect, test } from 'vitest';
import { PACKAGE_SCRIPTS } from '../fixtures/device-images.ts';
import { extractInput } from '../support/extraction.ts';
import { buildImage } from '../support/root-filesystem.ts';

const TREE = { file: { data: Buffer.from('text') } };

test('reports the name, version, scripts and file capabilities as header fields', async () => {
  const script = PACKAGE_SCRIPTS.rpm.replace(
    '%%files\\n/*',
    '%%post\\nrm /etc/old\\n%%files\\n%%caps(cap_net_raw=ep) /bin/ping\\n/file',
  );
  const { getEntry } = await extractInput(await buildImage({ ...TREE, 'bin/ping': TREE.file }, script));
  expect(getEntry('').header).toMatchObject({
    'rpm.name': 't',
    'rpm.version': '1',
    'rpm.post_install': 'rm /etc/old',
    'rpm.post_install_interpreter': '/bin/sh',
    'rpm.capabilities./bin/ping': 'cap_net_raw=ep',
  });
});
