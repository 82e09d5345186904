/** The official release that setup downloads. */
export const PINNED_GHIDRA_VERSION = '12.1.3';

/** The version that setup installs from Maven if the official release cannot be downloaded. */
export const FALLBACK_GHIDRA_VERSION = '10.3';

/** Returns the warning that `doctor` and the web UI show if `version` is the fallback, else `undefined`. */
export function getGhidraFallbackWarning(version: string | null | undefined) {
  if (version !== FALLBACK_GHIDRA_VERSION) return undefined;
  return {
    detail: `Analysis runs on Ghidra ${version}, the fallback for when Ghidra ${PINNED_GHIDRA_VERSION} cannot be downloaded.`,
    remedy: `Unless GHIDRA_INSTALL_DIR is set, each start retries the download from github.com in the background; restart Firmstack once it has finished. Or unpack Ghidra ${PINNED_GHIDRA_VERSION} yourself and set GHIDRA_INSTALL_DIR to it.`,
  };
}
