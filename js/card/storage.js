// A sandboxed frame has no storage, and a storage may be full. Both give null here.

/**
 * Use the storage that lasts as long as the tab.
 * @template T
 * @param {(storage: Storage) => T} use
 */
export function inTab(use) {
  return attempt(() => use(sessionStorage));
}

/**
 * Use the storage that outlives the tab.
 * @template T
 * @param {(storage: Storage) => T} use
 */
export function inBrowser(use) {
  return attempt(() => use(localStorage));
}

/**
 * @template T
 * @param {() => T} work
 */
function attempt(work) {
  try {
    return work();
  } catch {
    return null;
  }
}
