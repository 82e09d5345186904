import { join } from 'node:path';

/** Returns the path of the token that the gateway generates if it needs one and none is configured. */
export const getTokenFile = (dataDir: string) => join(dataDir, 'token');
