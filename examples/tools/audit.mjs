// An example tool that lists setuid and setgid files, world-writable files and private keys.
// docs/tools.md specifies the tool contract.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const SETUID_SETGID_MASK = 0o6000;
const WORLD_WRITABLE_MASK = 0o002;
const PRIVATE_KEY_PATTERN = /-----BEGIN [A-Z ]*PRIVATE KEY-----\s+[\w+/:]/;
const MAX_KEY_FILE_BYTES = 1024 * 1024;

const request = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const entryLines = readFileSync(join(request.input_dir, 'entries.ndjson'), 'utf8').split('\n').filter(Boolean);
const fileEntries = entryLines.map((line) => JSON.parse(line)).filter((entry) => entry.type === 'file');

const readBlobText = ({ blake3 }) => readFileSync(join(request.input_dir, 'blobs', blake3), 'latin1');
const listMatchingPaths = (predicate) => fileEntries.filter(predicate).map(({ path }) => path);

const reportJson = JSON.stringify({
  setuid: listMatchingPaths(({ mode }) => mode & SETUID_SETGID_MASK),
  world_writable: listMatchingPaths(({ mode }) => mode & WORLD_WRITABLE_MASK),
  private_keys: listMatchingPaths(
    (file) => file.blake3 && file.size <= MAX_KEY_FILE_BYTES && PRIVATE_KEY_PATTERN.test(readBlobText(file)),
  ),
});
writeFileSync(join(request.output_dir, 'audit.json'), reportJson);

const manifest = { files: [{ path: 'audit.json', size: Buffer.byteLength(reportJson) }] };
writeFileSync(request.manifest_file, JSON.stringify(manifest));
