import { addToNow } from '@firmstack/database';
import { expect, test } from 'vitest';
import { Sessions } from '../../src/access/sessions.ts';
import { openSharedDatabase } from '../support/shared-database.ts';

const db = await openSharedDatabase();
const sessions = new Sessions(db, ['full-token', 'read-token']);

const listRows = () => db.selectFrom('sessions').selectAll().execute();
const expireAllSessions = () =>
  db
    .updateTable('sessions')
    .set({ expires_at: addToNow(-1000) })
    .execute();

test('another gateway resolves a session to its token, regardless of the order of its tokens', async () => {
  const otherSessions = new Sessions(db, ['read-token', 'full-token']);
  for (const token of ['full-token', 'read-token']) {
    expect(await otherSessions.findToken(await sessions.create(token))).toBe(token);
  }
});

test('a stored row contains neither the token nor a usable session id', async () => {
  const sessionId = await sessions.create('full-token');
  const [row] = await listRows();
  expect(JSON.stringify(row)).not.toMatch(new RegExp(`${sessionId}|full-token`));
  expect(await sessions.findToken(row.id_hash)).toBeUndefined();
});

test('changing a token invalidates only its sessions', async () => {
  const [fullSessionId, readSessionId] = [await sessions.create('full-token'), await sessions.create('read-token')];
  const restartedSessions = new Sessions(db, ['new-token', 'read-token']);
  expect(await restartedSessions.findToken(fullSessionId)).toBeUndefined();
  expect(await restartedSessions.findToken(readSessionId)).toBe('read-token');
});

test('deleting a session keeps the other sessions of its token', async () => {
  const [deletedId, otherId] = [await sessions.create('full-token'), await sessions.create('full-token')];
  await sessions.delete(deletedId);
  expect(await sessions.findToken(deletedId)).toBeUndefined();
  expect(await sessions.findToken(otherId)).toBe('full-token');
});

test('an expired session is invalid', async () => {
  const sessionId = await sessions.create('full-token');
  await expireAllSessions();
  expect(await sessions.findToken(sessionId)).toBeUndefined();
});

test('creating a session deletes the expired ones', async () => {
  await sessions.create('full-token');
  await expireAllSessions();
  await sessions.create('full-token');
  expect(await listRows()).toHaveLength(1);
});
