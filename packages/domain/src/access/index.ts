export { SESSION_LIFETIME_MS, Sessions } from './sessions.ts';
export { type AccessToken, getTokenLevel, isLoopback, loadAccessPolicy } from './tokens.ts';
