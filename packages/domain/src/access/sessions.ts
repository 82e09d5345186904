import { createHmac, randomBytes } from 'node:crypto';
import { addToNow, type Database, now, toAnyOperand } from '@firmstack/database';

export const SESSION_LIFETIME_MS = 30 * 24 * 60 * 60_000;

/** The token is the HMAC key, so changing a token invalidates its sessions. */
const hashSessionId = (token: string, sessionId: string) => createHmac('sha256', token).update(sessionId).digest('hex');

/** Browser sessions. They are stored in Postgres, so all gateways share them. */
export class Sessions {
  readonly #db: Database;
  readonly #tokens: string[];

  constructor(db: Database, tokens: string[]) {
    this.#db = db;
    this.#tokens = tokens;
  }

  /** Returns the new session's id. Also deletes the sessions that have expired. */
  async create(token: string): Promise<string> {
    const sessionId = randomBytes(32).toString('base64url');
    await this.#db.deleteFrom('sessions').where('expires_at', '<=', now).execute();
    await this.#db
      .insertInto('sessions')
      .values({ id_hash: hashSessionId(token, sessionId), expires_at: addToNow(SESSION_LIFETIME_MS) })
      .execute();
    return sessionId;
  }

  /** Returns the token that the session was created with, unless the session is unknown or has expired. */
  async findToken(sessionId: string): Promise<string | undefined> {
    const idHashes = this.#listIdHashes(sessionId);
    const row = await this.#db
      .selectFrom('sessions')
      .select('id_hash')
      .where('id_hash', '=', toAnyOperand(idHashes))
      .where('expires_at', '>', now)
      .executeTakeFirst();
    return row && this.#tokens[idHashes.indexOf(row.id_hash)];
  }

  async delete(sessionId: string): Promise<void> {
    await this.#db
      .deleteFrom('sessions')
      .where('id_hash', '=', toAnyOperand(this.#listIdHashes(sessionId)))
      .execute();
  }

  #listIdHashes(sessionId: string): string[] {
    return this.#tokens.map((token) => hashSessionId(token, sessionId));
  }
}
