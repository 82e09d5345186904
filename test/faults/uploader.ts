import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { hashBlake3 } from '@firmstack/model';
import { runCommand, writeTree } from '../support/images.ts';
import { postFiles } from '../support/requests.ts';

const RETRY_DELAY_MS = 100;

export const generateSeededBytes = (seed, sizeBytes) =>
  createHash('shake256', { outputLength: sizeBytes }).update(seed).digest();

/** Generates distinct uploads from a seed. Each is retried with the same Idempotency-Key until the response is 202. */
export class Uploader {
  uploads = [];
  #requests = [];
  #stack;
  #seed;
  #inputDir;

  constructor(stack, seed, inputDir) {
    this.#stack = stack;
    this.#seed = seed;
    this.#inputDir = inputDir;
  }

  /** Sends a new upload after `delayMs`, and returns its import id. `waitUntilAllAccepted` also awaits the request. */
  sendUpload({ withProgram = false, delayMs = 0 } = {}) {
    const upload = this.#createUpload(this.uploads.length, withProgram);
    this.uploads.push(upload);
    const request = sleep(delayMs).then(() => this.#postUntilAccepted(upload));
    this.#requests.push(request);
    return request;
  }

  /** Repeats the last accepted upload, as a client does that did not receive the response. */
  resendLastUpload() {
    return this.#postUntilAccepted(this.uploads.findLast(({ id }) => id));
  }

  waitUntilAllAccepted() {
    return Promise.all(this.#requests);
  }

  #createUpload(index, withProgram) {
    const name = `${this.#seed}-${index}`;
    const data = generateSeededBytes(name, 1000 << (index % 10));
    const files = { data, 'etc/release': Buffer.from(name), 'etc/shared': generateSeededBytes('shared', 100_000) };
    const dir = writeTree(join(this.#inputDir, name), files);
    if (withProgram) {
      const input = `int answer(void) { return ${index}; } void _start(void) { answer(); }`;
      const compileScript = 'gcc -nostdlib -static -x c - -o "$0" && cat "$0"';
      files.program = runCommand('sh', ['-c', compileScript, join(dir, 'program')], { input });
    }
    const tar = runCommand('tar', ['-c', '-C', dir, ...Object.keys(files)]);
    const fileHashes = Object.entries(files).map(([path, bytes]) => [path, hashBlake3(bytes)]);
    return { name, bytes: index % 2 ? gzipSync(tar) : tar, fileHashes, withProgram };
  }

  async #postUntilAccepted(upload) {
    for (; ; await sleep(RETRY_DELAY_MS)) {
      const headers = { 'idempotency-key': upload.name };
      const result = await postFiles(`${this.#stack.url}/upload`, [upload], { headers })
        .then(async (response) => ({ status: response.status, body: await response.json() }))
        .catch(() => undefined);
      if (result?.status === 202) {
        const [{ id }] = result.body.accepted;
        upload.id ??= id;
        assert.equal(id, upload.id, `${upload.name} was accepted twice`);
        return upload.id;
      }
      if (result && result.status < 500) throw new Error(`${upload.name} was rejected: ${JSON.stringify(result)}`);
    }
  }
}
