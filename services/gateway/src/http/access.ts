import type { IncomingMessage } from 'node:http';
import type { BlockList } from 'node:net';
import type { Config } from '@firmstack/config';
import type { Database } from '@firmstack/database';
import {
  type AccessToken,
  getTokenLevel,
  isLoopback,
  loadAccessPolicy,
  SESSION_LIFETIME_MS,
  Sessions,
} from '@firmstack/domain/access';
import { type AccessLevel, FirmstackError } from '@firmstack/model';
import { parseCookie } from 'cookie';
import type { Request, Response } from 'express';
import { loadHostPeerAllowlist } from './peers.ts';

const SESSION_COOKIE = 'firmstack_session';

const getSessionId = ({ headers }: IncomingMessage) => parseCookie(headers.cookie ?? '')[SESSION_COOKIE];

/** Applies the access policy to the peer address, the headers and the cookie of a request. */
export class AccessControl {
  readonly #tokens: AccessToken[];
  readonly #sessions: Sessions;
  /** Requests from these addresses need no token. */
  readonly #trustedPeers: BlockList | undefined;

  private constructor(db: Database, tokens: AccessToken[], trustedPeers: BlockList | undefined) {
    this.#tokens = tokens;
    this.#sessions = new Sessions(
      db,
      tokens.map(({ value }) => value),
    );
    this.#trustedPeers = trustedPeers;
  }

  static async load(config: Config, db: Database): Promise<AccessControl> {
    const { tokens, trustsHost } = await loadAccessPolicy(config);
    return new AccessControl(db, tokens, trustsHost ? await loadHostPeerAllowlist() : undefined);
  }

  needsToken({ socket: { remoteAddress = '', remoteFamily } }: IncomingMessage): boolean {
    return (
      this.#tokens.length > 0 && !this.#trustedPeers?.check(remoteAddress, remoteFamily === 'IPv6' ? 'ipv6' : 'ipv4')
    );
  }

  /**
   * Throws `forbidden` for cross-site requests. A page of another site can reach a loopback port, directly or through
   * DNS rebinding.
   */
  checkOrigin(request: IncomingMessage): void {
    const { host = '', origin, authorization } = request.headers;
    const needsToken = this.needsToken(request);
    if (!needsToken && !isLoopback(host.replace(/:\d+$/, ''))) {
      throw new FirmstackError(
        'forbidden',
        'Without a token, the gateway only accepts the host names localhost and 127.0.0.1.',
      );
    }
    // A browser never adds a bearer token by itself, so a request that has one was not forged.
    const hasBearerToken = needsToken && /^bearer /i.test(authorization ?? '');
    if (origin !== undefined && !hasBearerToken && URL.parse(origin)?.host !== host.toLowerCase()) {
      throw new FirmstackError('forbidden', 'Requests from the pages of other sites are rejected.');
    }
  }

  /**
   * Returns the access level of the request. Throws if it has no valid token, or if the level does not permit its
   * method.
   */
  async authorize(request: IncomingMessage): Promise<AccessLevel> {
    if (!this.needsToken(request)) return 'full';
    const { headers, method } = request;
    const bearerToken = /^bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    const sessionId = getSessionId(request);
    const level = getTokenLevel(
      this.#tokens,
      bearerToken ?? (sessionId && (await this.#sessions.findToken(sessionId))),
    );
    if (level === 'read' && method !== 'GET' && method !== 'HEAD') {
      throw new FirmstackError('forbidden', 'This token can only read.');
    }
    return level;
  }

  /** Sets the cookie of a new session, unless the request needs no token. */
  async signIn(request: Request, response: Response, token: string): Promise<AccessLevel> {
    if (!this.needsToken(request)) return 'full';
    const level = getTokenLevel(this.#tokens, token);
    // The new cookie replaces the browser's old one, whose session could then no longer be deleted by signing out.
    await this.#deleteSession(request);
    response.cookie(SESSION_COOKIE, await this.#sessions.create(token), {
      httpOnly: true,
      sameSite: 'strict',
      secure: request.get('origin')?.startsWith('https:'),
      maxAge: SESSION_LIFETIME_MS,
    });
    return level;
  }

  async signOut(request: Request, response: Response): Promise<void> {
    await this.#deleteSession(request);
    response.clearCookie(SESSION_COOKIE);
  }

  async #deleteSession(request: IncomingMessage): Promise<void> {
    const sessionId = getSessionId(request);
    if (sessionId && this.#tokens.length > 0) await this.#sessions.delete(sessionId);
  }
}
