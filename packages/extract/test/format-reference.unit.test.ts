import { readFile, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { FORMATS } from '../src/registry.ts';

const PAGE_URL = new URL('../../../docs/formats.md', import.meta.url);
const GENERATED_SECTION_PATTERN = /(?<=<!-- Generated .*-->\n)[\s\S]*(?=<!-- End of generated)/;
const CATEGORY_HEADINGS = {
  disk: 'Disks and volumes',
  filesystem: 'File systems',
  archive: 'Archives and packages',
  compressor: 'Compressors',
  firmware: 'Firmware images and kernels',
};

/** Removes the padding that a formatter adds to tables. */
const removeTablePadding = (text) => text.replace(/ +\|/g, ' |').replace(/-{4,}/g, '---');

const formatRow = (cells) => `| ${cells.join(' | ')} |\n`;

function formatTable([category, heading]) {
  const rows = FORMATS.filter(({ description }) => description.category === category)
    .toSorted(
      (a, b) => Number(!a.description.supported) - Number(!b.description.supported) || (a.name < b.name ? -1 : 1),
    )
    .map(({ name, isScannable, description: { title, supported = 'Nothing', unsupported = '' } }) => [
      title,
      `\`${name}\``,
      isScannable ? 'yes' : 'no',
      supported,
      unsupported,
    ]);
  const columns = ['Format', 'Name', 'Scanned', 'Read', 'Not read'];
  return `\n### ${heading}\n\n${[columns, columns.map(() => '---'), ...rows].map(formatRow).join('')}`;
}

test('the tables in docs/formats.md match the registry; UPDATE_DOCS=1 rewrites them', async () => {
  const tables = `${Object.entries(CATEGORY_HEADINGS).map(formatTable).join('')}\n`;
  if (process.env.UPDATE_DOCS) {
    await writeFile(
      PAGE_URL,
      (await readFile(PAGE_URL, 'utf8')).replace(GENERATED_SECTION_PATTERN, () => tables),
    );
  }
  const [actualTables] = GENERATED_SECTION_PATTERN.exec(await readFile(PAGE_URL, 'utf8'));
  expect(removeTablePadding(actualTables)).toBe(removeTablePadding(tables));
});
