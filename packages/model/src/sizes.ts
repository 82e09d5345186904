export const KiB = 1024;
export const MiB = 1024 * KiB;
export const GiB = 1024 * MiB;
export const TiB = 1024 * GiB;

const UNITS = [
  ['TiB', TiB],
  ['GiB', GiB],
  ['MiB', MiB],
  ['KiB', KiB],
] as const;

export function formatSize(sizeBytes: number): string {
  const [unit, scale] = UNITS.find(([, scale]) => sizeBytes >= scale) ?? ['B', 1];
  return `${Number((sizeBytes / scale).toFixed(1))} ${unit}`;
}
