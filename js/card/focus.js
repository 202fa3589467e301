/** @import { Host } from "./protocol" */

const FIELDS = "textarea, select, [contenteditable], input:not([type=checkbox], [type=radio])";

/** Whether keys pressed in `target` are its own business. */
export function isField(/** @type {EventTarget | null} */ target) {
  return target instanceof Element && target.closest(FIELDS) !== null;
}

/**
 * Keep the keyboard with the card. After a click on a chart or a button, Jupyter would have it,
 * and the next keys would cut cells.
 * @param {HTMLElement} card
 * @param {Host} host
 * @param {AbortSignal} signal
 */
export function holdFocus(card, host, signal) {
  host.suppressShortcuts(card);
  card.addEventListener("focusin", ({ target }) =>
    host.suppressShortcuts(/** @type {Element} */ (target)),
  );
  // A pressed button would keep the focus, and Space would then press it again.
  card.addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && event.target.closest("button")) event.preventDefault();
  });

  /** @param {Event} event */
  const reclaim = ({ target }) => {
    const area = card.closest(".dsw-annotator") ?? card;
    if (!(target instanceof Node) || !area.contains(target) || isField(target)) return;
    const take = () => {
      const held = document.activeElement;
      const keeps = area.contains(held) && (isField(held) || held?.matches(".dswc-row"));
      if (!keeps) card.focus({ preventScroll: true });
    };
    take();
    setTimeout(take); // again, after Jupyter's own handlers
  };
  for (const type of ["pointerdown", "pointerup", "click"]) {
    document.addEventListener(type, reclaim, { capture: true, signal });
  }
}
