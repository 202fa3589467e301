import { UUID } from "@lumino/coreutils";

const KEY = "ds-widget:page";

/**
 * Names this browser tab, and outlasts a reload. It is stored only between two loads, since a
 * duplicate of the tab copies the storage, and must not take over this one's kernels.
 * @type {string}
 */
export const pageId = sessionStorage.getItem(KEY) ?? UUID.uuid4().slice(0, 8);

const forget = () => sessionStorage.removeItem(KEY);
forget();
window.addEventListener("pageshow", forget);
window.addEventListener("pagehide", () => sessionStorage.setItem(KEY, pageId));
