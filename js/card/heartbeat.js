/** @import { CardSession } from "./session.js" */

const RENEW_MS = 30_000; // well inside a claim's life
const POLL_MS = 2000;
const IDLE_MS = 10 * 60_000;

/**
 * Renew the claims while somebody is at the card, and follow others' when items are scarce.
 * An abandoned card falls silent, so its claims expire and its kernel counts as idle.
 * @param {HTMLElement} card
 * @param {CardSession} session
 * @param {AbortSignal} signal
 */
export function startHeartbeat(card, session, signal) {
  let active = Date.now();
  let refreshed = active;
  for (const type of ["keydown", "pointermove", "focusin"]) {
    card.addEventListener(type, () => {
      active = Date.now();
    });
  }
  const timer = setInterval(() => {
    const now = Date.now();
    const poll = session.problem || session.state?.queue.poll;
    const due = poll || (session.current && now - refreshed >= RENEW_MS);
    if (!due || document.hidden || now - active > IDLE_MS) return;
    refreshed = now;
    session.refresh();
  }, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
}
