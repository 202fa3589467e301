/** @import { Queue, Setup } from "./protocol" */
/** @import { CardSession } from "./session.js" */
import { button, h, setText } from "./dom.js";
import { netChanges } from "./unsaved.js";

const SLOW_MS = 1500;
const MOST_NOTICES = 5;
const COUNT = new Intl.NumberFormat("en"); // toLocaleString would make one at every key

/** Who is labelling, how far the project is, whether all is saved, and what has gone wrong. */
export class Status {
  #who = h("bdi", { class: "dswc-worker" });
  #rename;
  #progress = h("span", { class: "dswc-progress" });
  #saved = h("span", { class: "dswc-saved" });
  #fill = h("div");
  #bar = h("div", { class: "dswc-bar", role: "progressbar", "aria-label": "Progress" }, this.#fill);
  #last = h("bdi", { class: "dswc-last", role: "status" });
  #hint = h("span", { class: "dswc-hint" }, "Click the card to use the keys");
  alert = h("div", { class: "dswc-alert", role: "alert" });
  offer = button("dswc-offer", () => this.#session.settle());
  footer = h("div", { class: "dswc-footer" }, this.#last, this.#hint, this.#saved);
  #slow = false;
  #oldest = 0;
  #timer = 0;
  #session;

  /**
   * @param {CardSession} session
   * @param {() => void} rename
   */
  constructor(session, rename) {
    this.#session = session;
    this.#rename = button("dswc-link", rename, "Not you?");
    const line = h("div", { class: "dswc-header" }, this.#who, this.#rename, this.#progress);
    this.header = h("div", {}, line, this.#bar);
  }

  draw() {
    const { setup, state, last, link, ahead } = this.#session;
    const { texts, offer } = this.#session.notices;
    this.#time(link.pending.keys().next().value ?? 0);
    setText(this.#who, setup ? (roleOf(setup) ?? setup.worker ?? "") : "");
    this.#rename.hidden = !(setup?.mayRename && setup.worker !== null);
    // While replies come promptly, the controller's own counts follow at once.
    const behind = this.#slow || link.status !== "up";
    const { text, share } = progressOf(state?.queue.progress ?? {}, behind ? ahead : undefined);
    setText(this.#progress, text);
    const percent = (100 * share).toFixed(1);
    if (this.#bar.getAttribute("aria-valuenow") !== percent) {
      this.#bar.setAttribute("aria-valuenow", percent);
      this.#fill.style.width = `${percent}%`;
    }
    setText(this.#last, last);
    const [tone, words] = this.#saving();
    setText(this.#saved, words);
    this.#saved.dataset.tone = tone;
    this.#saved.dataset.unsaved = String(this.#session.unsaved); // for the page around the card
    this.#saved.dataset.kept = String(this.#session.kept);
    const [trouble, older] = [this.#trouble(), texts.length - MOST_NOTICES];
    const shown = texts.slice(-MOST_NOTICES);
    const more = older > 0 && `And ${older} more. “My answers” shows what stands.`;
    setText(this.alert, [trouble, ...shown, more].filter(Boolean).join("\n"));
    setText(this.offer, offer?.text ?? "");
    this.offer.hidden = !offer;
    this.alert.dataset.tone = trouble && !this.#session.working ? "bad" : "warn";
  }

  /** Notice when the oldest request has waited long. */
  #time(/** @type {number} */ oldest) {
    if (oldest === this.#oldest) return;
    this.#oldest = oldest;
    this.#slow = false;
    clearTimeout(this.#timer);
    if (!oldest) return;
    this.#timer = setTimeout(() => {
      this.#slow = true;
      this.draw();
    }, SLOW_MS);
  }

  #saving() {
    const { working, setup, link, notices, noteUnsent, form, pending } = this.#session;
    const unsaved = netChanges(pending).length;
    if (unsaved && !working) return ["bad", `${unsaved} unsaved`];
    if (unsaved && (this.#slow || link.status === "down")) {
      return ["warn", `${unsaved} unsaved: waiting for ${setup?.advice.backend}`];
    }
    if (unsaved) return ["busy", `${unsaved} unsaved`];
    if (link.status !== "up") return [working ? "warn" : "bad", "Disconnected"];
    if (this.#session.unsaved) return ["busy", "Saving…"];
    if (notices.refused) return ["bad", `${notices.refused} not saved`];
    if (form.touched) return ["busy", "Choices not saved yet"];
    if (noteUnsent) return ["busy", "Note not saved yet"];
    if (!setup) return ["busy", ""];
    return setup.inMemory ? ["warn", "In memory: not saved to disk"] : ["good", "All saved"];
  }

  #trouble() {
    const { link, problem, unsavedInWords, setup, outbox, kept, working, supplied } = this.#session;
    const unsaved = unsavedInWords && `Your ${unsavedInWords}`;
    if (link.status === "gone") {
      const fate = kept
        ? "will be kept in this browser, and saved when you next open this card here."
        : "may be lost; any item without an answer will come again.";
      const { backend = "the kernel", resume = "" } = setup?.advice ?? {};
      return `Disconnected: ${backend} has stopped.${unsaved && ` ${unsaved} ${fate}`} ${resume}`;
    }
    const where = kept ? "in this browser" : "while this page stays open";
    if (link.status === "down" && outbox) {
      const going = supplied ? "You can go on." : "The next item has to wait for it.";
      const fate = `will be kept ${where}, and saved when it returns.`;
      const keeping = (unsaved || supplied) && `${unsaved || "Answers"} ${fate}`;
      return ["No connection to the server.", working && going, keeping].filter(Boolean).join(" ");
    }
    if (link.status === "down") return "Disconnected from the server. Waiting for it to return.";
    const cause = link.failure || problem;
    return cause && `${cause}${unsaved && ` ${unsaved} will be kept ${where}, and tried again.`}`;
  }
}

/** Return the name of a card that is no worker's. */
export function roleOf(/** @type {Setup} */ { review, audit }) {
  return review ? "Review" : audit ? "Blind audit" : null;
}

/**
 * Return the line above the progress bar, and how full the bar is.
 * @param {Queue["progress"]} progress
 * @param {CardSession["ahead"]} [ahead]  what is not saved yet
 */
function progressOf(progress, ahead = { answered: 0, skipped: 0 }) {
  if (progress.remaining === undefined) return { text: "", share: 0 };
  const { settled } = progress;
  const done = (settled ?? progress.answered ?? 0) + ahead.answered;
  const skipped = (progress.skipped ?? 0) + ahead.skipped;
  const remaining = Math.max(0, progress.remaining - ahead.answered - ahead.skipped);
  const pieces = [
    `${COUNT.format(done)} ${settled === undefined ? "answered" : "settled"}`,
    skipped && `${COUNT.format(skipped)} skipped`,
    `${COUNT.format(remaining)} to go`,
  ];
  const share = remaining ? (done + skipped) / (done + skipped + remaining) : 1;
  return { text: pieces.filter(Boolean).join(" · "), share };
}
