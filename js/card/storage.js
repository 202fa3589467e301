// A sandboxed frame has no storage, and a storage may be full. Both give null here.

/**
 * Use the storage that outlives the tab.
 * @template T
 * @param {(storage: Storage) => T} use
 */
export function inBrowser(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
