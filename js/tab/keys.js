const POLL_MS = 30;

/**
 * When a form first comes on screen, put the cursor in the first field that must still be filled.
 * @param {HTMLElement} root
 * @param {AbortSignal} signal
 */
export function focusFirstBlank(root, signal) {
  const observer = new ResizeObserver(() => {
    if (!root.offsetWidth) return;
    observer.disconnect();
    const blank = root.querySelector('[aria-required="true"][data-value=""]');
    const free = document.activeElement?.contains(root);
    if (free && blank instanceof HTMLElement) blank.focus({ preventScroll: true });
  });
  observer.observe(root);
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Return a function that gives the keys to the card of the view on screen, so that nobody need
 * click it. The form names that card in `data-card`, if the view has one.
 * @param {HTMLElement} root
 * @param {() => void} onCard called when the card is on screen
 * @param {AbortSignal} signal
 */
export function keepKeysWithCard(root, onCard, signal) {
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  const look = () => {
    clearTimeout(timer);
    const selector = root.querySelector("[data-card]")?.getAttribute("data-card");
    if (!selector) return;
    const screen = root.closest(".dsw-screen");
    const card = screen?.querySelector(selector);
    // A view is drawn some time after the click, and a restored tab may start hidden.
    if (!(card instanceof HTMLElement && card.offsetWidth)) {
      timer = setTimeout(look, POLL_MS);
      return;
    }
    // The keys are not taken from another tab or panel of Jupyter, or from a field of the card.
    const held = document.activeElement;
    const free = !held || held.contains(card) || screen?.contains(held);
    if (free && !card.contains(held)) card.focus({ preventScroll: true });
    onCard();
  };
  return look;
}
