import { h } from "./dom.js";

/** Markup that the kernel has sanitised, or that the user's own `render` made. */
export function markup(/** @type {string} */ html) {
  const prose = h("div", { class: "dswc-prose", dir: "auto" });
  prose.innerHTML = html;
  for (const link of prose.querySelectorAll("a")) direct(link, prose);
  for (const image of prose.querySelectorAll("img")) {
    image.referrerPolicy = "no-referrer";
    if (image.getAttribute("src")) image.addEventListener("error", () => explain(image));
    else explain(image);
  }
  for (const table of prose.querySelectorAll("table")) {
    const frame = h("div", { class: "dswc-table", role: "group", "aria-label": "Table" });
    table.replaceWith(frame);
    frame.append(table);
  }
  return prose;
}

/**
 * Make a link work without changing the page's address, which may hold a colleague's token.
 * @param {HTMLAnchorElement} link
 * @param {HTMLElement} prose
 */
function direct(link, prose) {
  const address = link.getAttribute("href") ?? "";
  const inside = address.startsWith("#");
  const needsJupyter = !/^([a-z][\w+.-]*:|\/\/)/i.test(address);
  if (address && !inside && !(needsJupyter && document.body.matches(".dsw-page"))) {
    link.target = "_blank";
    return;
  }
  link.removeAttribute("href");
  const target =
    inside && placeNamed(new URLSearchParams(`to=${address.slice(1)}`).get("to"), prose);
  if (!target)
    return link.replaceWith(...link.childNodes, inside || !address ? "" : ` (${address})`);
  link.role = "link";
  link.tabIndex = 0;
  const go = () => {
    // `scrollIntoView` would move the notebook too.
    const frame = prose.closest(".dswc-drawer, .dswc-item, .dswb-sheet");
    const top = frame?.getBoundingClientRect().top ?? 0;
    (frame ?? window).scrollBy(0, target.getBoundingClientRect().top - top);
  };
  link.addEventListener("click", go);
  link.addEventListener("keydown", ({ key }) => key === "Enter" && go());
}

/**
 * Find the heading of an anchor, whether that is spelt as GitHub or as Jupyter would.
 * @param {string | null} name
 * @param {HTMLElement} prose
 */
function placeNamed(name, prose) {
  const letters = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const headings = [...prose.querySelectorAll("h1, h2, h3, h4, h5, h6")];
  const named = (/** @type {string} */ text) =>
    headings.filter(({ textContent }) => letters(textContent) === letters(text));
  if (!name) return prose;
  // Of two headings with one text, the second is "text-1".
  const [, first = "", repeat = "0"] = /^(.*)-(\d+)$/.exec(name) ?? [];
  return named(name)[0] ?? named(first)[Number(repeat)] ?? (name === "top" ? prose : null);
}

/** Say that a picture is missing, where a browser would show nothing or a broken icon. */
function explain(/** @type {HTMLImageElement} */ image) {
  const address = image.getAttribute("src") ?? "";
  const name = address.startsWith("data:") ? image.alt : address || image.alt;
  const text = name ? `The picture “${name}” cannot be shown.` : "A picture cannot be shown.";
  image.replaceWith(h("span", { class: "dswc-missing" }, text));
}
