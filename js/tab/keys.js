/**
 * Give the keys to the card of whichever view is on screen, so that nobody need click it.
 * It applies only to a form that has `data-keeps-keys`.
 * @param {HTMLElement} root
 * @param {() => void} onCard called once for each card, when it has first come on screen
 * @param {AbortSignal} signal
 * @returns {() => void} looks for the card, and waits for it if it is still being made
 */
export function keepKeysWithCard(root, onCard, signal) {
  const seen = new WeakSet();
  const screen = () => root.closest(".dsw-screen");
  const card = () => {
    const cards = screen()?.querySelectorAll(".dsw-card") ?? [];
    return /** @type {HTMLElement[]} */ ([...cards]).find((each) => each.offsetWidth > 0);
  };
  /** @type {HTMLElement | undefined} */
  let last;
  const look = () => {
    const found = card();
    if (found === last) return;
    last = found;
    if (!found) return;
    // The keys are not taken from another tab or panel of Jupyter.
    const held = document.activeElement;
    if (!held || held.contains(found) || screen()?.contains(held)) {
      found.focus({ preventScroll: true });
    }
    if (!seen.has(found)) onCard();
    seen.add(found);
  };
  let timer = 0;
  signal.addEventListener("abort", () => clearInterval(timer));
  return () => {
    if (!root.querySelector("[data-keeps-keys]")) return;
    last = undefined;
    // A view is drawn some time after the click, and a restored tab may be hidden for long.
    timer ||= setInterval(look, 50);
    look();
  };
}
