import { readFile, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { settingsSchema } from '../src/schema.ts';

const PAGE_FILE = new URL('../../../docs/settings.md', import.meta.url);
const TABLE_HEADER = '| Setting | Default | Meaning |\n| --- | --- | --- |\n';

/** Removes the column alignment that the formatter adds to tables. */
const removeTablePadding = (text) => text.replace(/ +\|/g, ' |').replace(/-{4,}/g, '---');

function formatRow([name, schema]) {
  const defaultValue = schema.def.defaultValue;
  const defaultCell = defaultValue === undefined || typeof defaultValue === 'object' ? '' : `\`${defaultValue}\``;
  return `| \`${name}\` | ${defaultCell} | ${schema.description} |\n`;
}

test('docs/settings.md matches the schema; UPDATE_DOCS=1 regenerates it', async () => {
  const [introduction] = removeTablePadding(await readFile(PAGE_FILE, 'utf8')).split(TABLE_HEADER);
  const page = introduction + TABLE_HEADER + Object.entries(settingsSchema.shape).map(formatRow).join('');
  if (process.env.UPDATE_DOCS) await writeFile(PAGE_FILE, page);
  expect(removeTablePadding(await readFile(PAGE_FILE, 'utf8'))).toBe(removeTablePadding(page));
});
