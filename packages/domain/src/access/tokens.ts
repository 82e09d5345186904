import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { link, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import type { Config } from '@firmstack/config';
import { getTokenFile } from '@firmstack/config';
import { type AccessLevel, FirmstackError, getErrorCode } from '@firmstack/model';

export interface AccessToken {
  level: AccessLevel;
  value: string;
}

interface AccessPolicy {
  /** If this is empty, every request has full access. */
  tokens: AccessToken[];
  /** Whether requests from the gateway's container and from that container's host need no token. */
  trustsHost: boolean;
}

export const isLoopback = (host: string) => /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);

/** Tokens are compared by hash, because `timingSafeEqual` requires equal lengths. */
const hashToken = (token: string) => createHash('sha256').update(token).digest();

export async function loadAccessPolicy(config: Config): Promise<AccessPolicy> {
  const { host, published_host: publishedHost = host, token, read_token: readToken } = config;
  const isOpenToHost = token === undefined && readToken === undefined && isLoopback(publishedHost);
  if (isOpenToHost && isLoopback(host)) return { tokens: [], trustsHost: false };
  // Publishing a port on loopback does not stop other containers from connecting, nor the LAN before Docker 28.
  const tokens: AccessToken[] = [{ level: 'full', value: token ?? (await getOrCreateToken(config.data_dir)) }];
  if (readToken !== undefined) tokens.push({ level: 'read', value: readToken });
  return { tokens, trustsHost: isOpenToHost };
}

/** Throws `unauthorized` unless `candidate` is one of `tokens`. */
export function getTokenLevel(tokens: AccessToken[], candidate: string | undefined): AccessLevel {
  const token = tokens.find(
    ({ value }) => candidate !== undefined && timingSafeEqual(hashToken(value), hashToken(candidate)),
  );
  if (token) return token.level;
  throw new FirmstackError('unauthorized', 'Sign in, or send a valid token as "Authorization: Bearer <token>".');
}

/** Creates the token file with `link`, which fails if it exists, so gateways that start together get the same token. */
async function getOrCreateToken(dataDir: string): Promise<string> {
  const tokenFile = getTokenFile(dataDir);
  const temporaryFile = `${tokenFile}.${crypto.randomUUID()}`;
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  await writeFile(temporaryFile, `${randomBytes(24).toString('base64url')}\n`, { mode: 0o600, flush: true });
  await link(temporaryFile, tokenFile).catch((error) => {
    if (getErrorCode(error) !== 'EEXIST') throw error;
  });
  await rm(temporaryFile);
  const token = (await readFile(tokenFile, 'utf8')).trim();
  if (token === '')
    throw new FirmstackError('bad_setting', `${tokenFile} is empty. Delete it to have a token generated.`);
  return token;
}
