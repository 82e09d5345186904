const EXTENSIONS_PATTERN = /(\.(?:[a-z][a-z0-9]{0,7}|7z))+$/i;
const DOTTED_VERSION_PATTERN = /^(.*?)[-_. ]*v?(\d+(?:[._-]\d+)+(?:[a-z]|[-_.]?(?:rc|beta|alpha)\d*)?)(?![a-z0-9])/i;
const TRAILING_NUMBER_PATTERN = /^(.*?)[-_. ]+[vr]?(\d+)$/i;

/**
 * Guesses the product and version from a file name, such as `pinball` and `1.2` from `pinball-1.2.img.gz`. The user can
 * edit the guess before the upload starts.
 */
export function guessRelease(fileName: string): { product: string; version: string } {
  const stem = fileName.replace(EXTENSIONS_PATTERN, '');
  const [, product = '', version = ''] = DOTTED_VERSION_PATTERN.exec(stem) ?? TRAILING_NUMBER_PATTERN.exec(stem) ?? [];
  return { product, version: version.replaceAll('_', '.') };
}
