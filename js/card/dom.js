/**
 * Make an element. Strings become text nodes, so users' text stays text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} [attributes]
 * @param {...(Node | string | null | undefined | false)} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @param {string} className
 * @param {() => void} action
 * @param {...(Node | string | null | undefined | false)} children
 */
export function button(className, action, ...children) {
  const element = h("button", { type: "button", class: className }, ...children);
  element.addEventListener("click", action);
  return element;
}

/** A key as drawn beside its action. Screen readers get `aria-keyshortcuts` instead. */
export function keycap(/** @type {string} */ name) {
  return h("kbd", { "aria-hidden": "true" }, name);
}

/**
 * Set an element's text if it differs, so that live regions do not repeat themselves.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Scroll `list` alone until `row` shows. `scrollIntoView` would move the notebook too.
 * @param {HTMLElement} list
 * @param {Element} row
 */
export function reveal(list, row) {
  const outer = list.getBoundingClientRect();
  const inner = row.getBoundingClientRect();
  // Of a row that is taller than the list, the top shows.
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}
