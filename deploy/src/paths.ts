import { join } from 'node:path';

/** The root of the checkout, or of the cached copy of an installed package. */
export const ROOT_DIR = join(import.meta.dirname, '..', '..');

export const WEB_DIR = join(ROOT_DIR, 'packages', 'web');

export const getDeployPath = (...segments: string[]) => join(ROOT_DIR, 'deploy', ...segments);
