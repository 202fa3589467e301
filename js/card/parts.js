/** @import { Download, Loaded } from "./media.js" */
/** @import { Host, Part } from "./protocol" */
import { h } from "./dom.js";
import { markup } from "./prose.js";

const LONG_TEXT = 400; // characters, past which text is set smaller
const SMALL_IMAGE = 224; // pixels, up to which a picture is enlarged
export const NOUNS = { image: "image", audio: "sound", video: "film" };

/**
 * @typedef {object} Context
 * @property {Host} host
 * @property {AbortSignal} signal  ends when the item leaves the screen
 */

/**
 * Add one part of an item to `parent`, under its column's name. Returns what `drawPart` does.
 * @param {HTMLElement} parent
 * @param {Part} part
 * @param {Download | null} download
 * @param {Context} context
 */
export function drawField(parent, part, download, context) {
  const box = h("div", { class: "dswc-part" });
  const name = part.name !== undefined && h("div", { class: "dswc-column" }, part.name);
  parent.append(h("div", { class: "dswc-field" }, name, box));
  return drawPart(box, part, download, context);
}

/**
 * Fill `box` with one part of an item. Returns nothing if it is there at once, and otherwise a
 * promise of whether it could be shown.
 * @param {HTMLElement} box
 * @param {Part} part
 * @param {Download | null} download
 * @param {Context} context
 * @returns {Promise<boolean> | undefined}
 */
function drawPart(box, part, download, context) {
  if (download?.value) return drawLoaded(box, part, download.value, context);
  if (download) {
    box.replaceChildren(h("p", { class: "dswc-loading" }, "Loading…"));
    return download.promise.then((loaded) =>
      context.signal.aborted ? false : (drawLoaded(box, part, loaded, context) ?? true),
    );
  }
  if (part.kind === "problem") return Promise.resolve(fail(box, part.text));
  if (part.kind === "html") box.replaceChildren(markup(part.html));
  else if (part.kind === "text") box.replaceChildren(text(part.text));
  else if ("url" in part && part.url) return media(box, part.kind, part.url, context.signal);
  return undefined;
}

/**
 * @param {HTMLElement} box
 * @param {Part} part
 * @param {Loaded} loaded
 * @param {Context} context
 */
function drawLoaded(box, part, loaded, context) {
  if ("problem" in loaded) return Promise.resolve(fail(box, loaded.problem));
  if ("widget" in loaded) return widget(box, loaded.widget, context);
  return drawPart(box, "part" in loaded ? loaded.part : { ...part, ...loaded }, null, context);
}

/** @param {string} content */
function text(content) {
  if (!content.trim()) return h("p", { class: "dswc-muted" }, "(empty)");
  const size = content.length > LONG_TEXT ? "dswc-text dswc-long" : "dswc-text";
  return h("div", { class: size, dir: "auto" }, content);
}

/**
 * @param {HTMLElement} box
 * @param {"image" | "audio" | "video"} kind
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {Promise<boolean> | undefined}
 */
function media(box, kind, url, signal) {
  const name = `The ${NOUNS[kind]} to label`;
  const element =
    kind === "image"
      ? h("img", { alt: name, referrerpolicy: "no-referrer", draggable: "false" })
      : h(kind, { "aria-label": name, controls: "", preload: "auto" });
  element.src = url;
  box.replaceChildren(element);
  signal.addEventListener("abort", () => {
    // Otherwise the browser keeps the player until it next collects garbage.
    element.removeAttribute("src");
    if (element instanceof HTMLMediaElement) element.load();
  });
  if (element instanceof HTMLImageElement && element.complete && element.naturalWidth) {
    // A new card draws its first item just before it is put in the page.
    if (element.isConnected) fit(element);
    else queueMicrotask(() => fit(element));
    return undefined;
  }
  return new Promise((resolve) => {
    const where = url.startsWith("http") ? `at ${url} could not be fetched, or ` : "";
    const broken = `The ${NOUNS[kind]} ${where}is damaged or in a format that this browser lacks.`;
    element.addEventListener("error", () => resolve(fail(box, broken)), { signal });
    element.addEventListener("loadedmetadata", () => resolve(true));
    element.addEventListener("load", () => {
      if (element instanceof HTMLImageElement) fit(element);
      resolve(true);
    });
  });
}

/** Enlarge a thumbnail by a whole factor; mark a picture that is shown below its own size. */
function fit(/** @type {HTMLImageElement} */ image) {
  const factor = Math.floor(SMALL_IMAGE / Math.max(image.naturalWidth, image.naturalHeight, 1));
  if (factor > 1) {
    image.width = image.naturalWidth * factor;
    image.classList.add("dswc-pixels");
  } else if (image.naturalHeight > image.height || image.naturalWidth > image.width) {
    image.classList.add("dswc-zoomable");
  }
}

/**
 * @param {HTMLElement} box
 * @param {string} id
 * @param {Context} context
 */
async function widget(box, id, { host, signal }) {
  box.replaceChildren();
  try {
    const remove = await host.mount(id, box);
    if (signal.aborted) remove();
    else signal.addEventListener("abort", remove);
    return true;
  } catch (error) {
    return fail(box, `What render returned could not be shown: ${error}`);
  }
}

/**
 * @param {HTMLElement} box
 * @param {string} message
 */
function fail(box, message) {
  box.replaceChildren(
    h(
      "p",
      { class: "dswc-broken" },
      message,
      h("br"),
      h("span", { class: "dswc-advice" }, "You can skip this item."),
    ),
  );
  return false;
}
