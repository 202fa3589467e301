const POLL_MS = 30;
const PATIENCE_MS = 60_000;

/**
 * Give the keys to the card that a button is about to open in its panel, unless the user has gone
 * on to something else by the time it is drawn.
 * @param {Element} button
 */
export function focusComingCard(button) {
  const panel = button.closest(".dsw-panel");
  const deadline = Date.now() + PATIENCE_MS;
  const look = () => {
    const held = document.activeElement;
    if (!panel?.isConnected || !(held?.contains(panel) || panel.contains(held))) return;
    const card = panel.querySelector(".dsw-card");
    if (card instanceof HTMLElement && card.offsetWidth) card.focus();
    else if (Date.now() < deadline) setTimeout(look, POLL_MS);
  };
  look();
}
