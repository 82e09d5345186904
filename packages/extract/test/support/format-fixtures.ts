import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTree } from './extraction.ts';

export const HELLO_TEXT = 'Hello from inside.\n'.repeat(200);

// Any module in fixtures/ may export `fixtures`, keyed by format name. A fixture is a function that takes a directory
// with hello.txt and returns the path or the bytes of an image that contains this file. The fixture of a format that
// is only recognized is `{ build, status }`.
export const FORMAT_FIXTURES = {};
for (const name of readdirSync(join(import.meta.dirname, '../fixtures')).filter((name) => name.endsWith('.ts'))) {
  Object.assign(FORMAT_FIXTURES, (await import(`../fixtures/${name}`)).fixtures);
}

export async function buildFixture(fixture) {
  const image = await (fixture.build ?? fixture)(await createTree({ 'hello.txt': HELLO_TEXT }));
  return typeof image === 'string' ? readFileSync(image) : image;
}
