// Preloaded into a service with `--import`. It intercepts the service's durable writes (database commits, renames and
// unlinks) and logs each distinct one, so the crash points are discovered at run time instead of being listed.
// Given a crash point `{ step, timing }`, it kills the process immediately before or after that step.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename, dirname } from 'node:path';
import pg from 'pg';

const SQL_WRITE_PATTERN = /(?:insert into|delete from) "?\w+|update "?\w+"? set "?\w+/g;

const loggedSteps = new Set();
let crashPoint = JSON.parse(process.env.CRASH_AT_START ?? 'null');

const writeLog = (msg, fields = {}) => fs.writeSync(1, `${JSON.stringify({ level: 'debug', msg, ...fields })}\n`);

process.on('SIGUSR2', () => {
  crashPoint = JSON.parse(fs.readFileSync(process.env.CRASH_POINT_FILE, 'utf8'));
  writeLog('crash point set');
});

function crashIfRequested(step, timing) {
  if (crashPoint?.step === step && crashPoint.timing === timing) process.kill(process.pid, 'SIGKILL');
}

async function runDurableWrite(step, operation) {
  if (!loggedSteps.has(step)) writeLog('durable write', { step });
  loggedSteps.add(step);
  crashIfRequested(step, 'before');
  const result = await operation();
  crashIfRequested(step, 'after');
  return result;
}

// A commit's step name is its first and last SQL write, such as `insert into imports … insert into tasks`.
// `transactionWrites` is undefined outside a transaction.
const { query } = pg.Client.prototype;
pg.Client.prototype.query = function (statement, ...args) {
  const runQuery = () => query.call(this, statement, ...args);
  if (typeof statement !== 'string') return runQuery();
  const statementWrites = statement.match(SQL_WRITE_PATTERN)?.map((write) => write.replaceAll('"', '')) ?? [];
  const earlierWrites = this.transactionWrites;
  if (/^(begin|start transaction)/.test(statement)) this.transactionWrites = [];
  else if (/^(commit|rollback)$/.test(statement)) this.transactionWrites = undefined;
  else this.transactionWrites?.push(...statementWrites);
  const committedWrites = statement === 'commit' ? earlierWrites : this.transactionWrites ? [] : statementWrites;
  if (!committedWrites?.length) return runQuery();
  return runDurableWrite([...new Set([committedWrites[0], committedWrites.at(-1)])].join(' … '), runQuery);
};

const { rename, unlink } = fs.promises;
fs.promises.rename = (oldPath, newPath) => {
  const directoryName = basename(dirname(newPath));
  const renameFile = () => rename(oldPath, newPath);
  const isDurableWrite = ['spool', 'packs', 'roots'].includes(directoryName);
  return isDurableWrite ? runDurableWrite(`rename into ${directoryName}`, renameFile) : renameFile();
};
fs.promises.unlink = (path) => {
  const unlinkFile = () => unlink(path);
  const isSpoolFile = basename(dirname(dirname(path))) === 'spool';
  return isSpoolFile ? runDurableWrite('remove from spool', unlinkFile) : unlinkFile();
};
syncBuiltinESMExports();
