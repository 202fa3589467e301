/** @import { CardSession } from "./session.js" */

const RENEW_MS = 30_000; // well inside a claim's life
const POLL_MS = 2000;
const IDLE_MS = 10 * 60_000;

/**
 * Renew the claims while somebody is at the card, and follow others' when items are scarce.
 * An abandoned card falls silent, so its claims expire and its kernel counts as idle. One that goes
 * out of sight gives them up at once.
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
    if (!due || session.away || now - active > IDLE_MS) return;
    refreshed = now;
    session.refresh();
  }, POLL_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  followSight(card, signal, (inSight) => {
    if (inSight) active = Date.now();
    session.setInSight(card, inSight);
  });
}

/**
 * Report whether the card is in the window of a tab that is in front.
 * @param {HTMLElement} card
 * @param {AbortSignal} signal
 * @param {(inSight: boolean) => void} report
 */
function followSight(card, signal, report) {
  let inWindow = true;
  const update = () => report(inWindow && !document.hidden && !signal.aborted);
  const observer = new IntersectionObserver((entries) => {
    inWindow = entries[entries.length - 1].isIntersecting;
    update();
  });
  observer.observe(card);
  document.addEventListener("visibilitychange", update, { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    update();
  });
  update();
}
