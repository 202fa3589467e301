// A redraw may remove the focused control, or make another control of its element.

const CONTROLS = "[data-pick], [data-field]";

/**
 * @typedef {object} Spot Where the focus was.
 * @property {string} key tells the control from all others
 * @property {number} position among the controls in sight
 * @property {string | undefined} next the `data-place` that takes over when the control goes
 */

/**
 * Return a function that runs a redraw, and leaves the focus on the control that had it. If that
 * has gone, the focus goes to what took its place. A question borrows it, for its safe answer.
 * @param {HTMLElement} root
 */
export function focusKeeper(root) {
  /** @type {Spot | undefined} The control whose click raised the question that is on show. */
  let asker;
  const controls = () =>
    [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(CONTROLS))].filter(
      (control) => control.offsetWidth,
    );

  return (/** @type {() => void} */ redraw) => {
    const held = document.activeElement;
    if (!(held instanceof HTMLElement && root.contains(held) && held.matches(CONTROLS))) {
      return redraw();
    }
    const own = { key: keyOf(held), position: controls().indexOf(held), next: held.dataset.then };
    const wasAsked = root.querySelector(".dsw-ask") !== null;
    const answering = held.closest(".dsw-ask") !== null;
    const { selectionStart, selectionEnd } = /** @type {HTMLInputElement} */ (held);
    redraw();

    const now = controls();
    const safe = now.find((control) => "safe" in control.dataset);
    if (safe && !wasAsked) {
      asker = own;
      return safe.focus();
    }
    const { key, position, next } = (answering && !safe && asker) || own;
    const same = now.find((control) => keyOf(control) === key);
    const heir = next ? now.find((control) => control.dataset.place === next) : undefined;
    const target = same ?? heir ?? now[Math.min(position, now.length - 1)];
    if (!target || target === document.activeElement) return;
    target.focus();
    if (same && typeof selectionStart === "number") {
      /** @type {HTMLInputElement} */ (same).setSelectionRange(selectionStart, selectionEnd);
    }
  };
}

function keyOf(/** @type {HTMLElement} */ control) {
  const { pick, field } = control.dataset;
  return JSON.stringify([control.className, pick, field, control.getAttribute("value")]);
}
