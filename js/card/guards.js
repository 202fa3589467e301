// Guards against input that the worker did not mean.

const DOUBLE_CLICK_MS = 500;

/**
 * Count a double click as one. Its second half would land on whatever the first brought up.
 * @param {HTMLElement} card
 * @param {string} [buttons]  selects those to guard
 */
export function ignoreDoubleClicks(card, buttons = "button[class^=dswc-]") {
  let counted = performance.now(); // a click may have brought up the card itself
  /** @param {MouseEvent} event */
  const check = (event) => {
    if (!(event.target instanceof Element && event.target.closest(buttons))) return;
    if (event.detail < 2 || event.timeStamp - counted > DOUBLE_CLICK_MS) counted = event.timeStamp;
    else {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  card.addEventListener("click", check, { capture: true });
}

/**
 * Scroll the page until the card shows. Returns whether any of `item` showed before.
 * @param {HTMLElement} card
 * @param {HTMLElement} item
 */
export function scrollToCard(card, item) {
  const [outer, inner] = [card.getBoundingClientRect(), item.getBoundingClientRect()];
  card.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const moved = outer.top - card.getBoundingClientRect().top;
  return moved > 0 ? moved < outer.bottom - inner.top : -moved < inner.bottom - outer.top;
}

/**
 * Keep the card's lower end, with its notices, on screen when it grows while it is in use.
 * @param {HTMLElement} card
 * @param {AbortSignal} signal
 */
export function followGrowth(card, signal) {
  const observer = new ResizeObserver(() => {
    const { top } = card.getBoundingClientRect();
    if (card.matches(":focus-within") && top >= 0 && top < innerHeight) scrollToCard(card, card);
  });
  observer.observe(card);
  signal.addEventListener("abort", () => observer.disconnect());
}
