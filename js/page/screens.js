// What the page shows in place of the card.

/** @import { Setup } from "../card/protocol" */
import { button, h } from "../card/dom.js";
import { guidelines } from "../card/drawer.js";
import { inBrowser } from "../card/storage.js";

/**
 * @param {string} title
 * @param {...string} lines
 */
export function message(title, ...lines) {
  const text = lines.filter(Boolean).map((line) => h("p", {}, line));
  return h("section", { class: "dswp-sheet", role: "alert" }, h("h1", {}, title), ...text);
}

/**
 * Return the guidelines, unless there are none or this worker has read these ones here.
 * @param {Setup} setup
 * @param {() => void} start
 */
export function welcome(setup, start) {
  const name = `ds-widget guidelines ${setup.draftsName}`;
  const text = setup.guidelines.replace(/src="data:[^"]*"/g, ""); // pictures would fill the storage
  if (!text || inBrowser((storage) => storage.getItem(name)) === text) return null;
  const read = () => {
    inBrowser((storage) => storage.setItem(name, text));
    start();
  };
  const sheet = h(
    "section",
    { class: "dswp-sheet", tabindex: "-1", "aria-label": "Guidelines" },
    h("h1", {}, "Hello, ", h("bdi", {}, setup.worker)),
    h("p", { class: "dswp-muted" }, "Please read the guidelines first. The card has them too."),
    h("div", { class: "dswp-guidelines" }, ...guidelines(setup)),
    button("dswp-start", read, "Start labelling"),
  );
  sheet.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target === sheet) read();
  });
  return sheet;
}
