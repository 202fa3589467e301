/** @import { Queue, Setup } from "./protocol" */
/** @import { CardSession } from "./session.js" */
import { button, h, setText } from "./dom.js";

const SLOW_MS = 1500;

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
    const { setup, state, last, link } = this.#session;
    setText(this.#who, setup ? (roleOf(setup) ?? setup.worker ?? "") : "");
    this.#rename.hidden = !(setup?.mayRename && setup.worker !== null);
    const { text, share } = progressOf(state?.queue.progress ?? {});
    setText(this.#progress, text);
    const percent = (100 * share).toFixed(1);
    if (this.#bar.getAttribute("aria-valuenow") !== percent) {
      this.#bar.setAttribute("aria-valuenow", percent);
      this.#fill.style.width = `${percent}%`;
    }
    this.#time(link.pending.keys().next().value ?? 0);
    setText(this.#last, last);
    const [tone, words] = this.#saving();
    setText(this.#saved, words);
    this.#saved.dataset.tone = tone;
    this.#saved.dataset.unsaved = String(this.#session.unsaved); // for the page around the card
    const trouble = this.#trouble();
    setText(this.alert, [trouble, ...this.#session.notices.keys()].filter(Boolean).join("\n"));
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
    const { unsaved, working, setup, link, refused, noteUnsent, form } = this.#session;
    if (unsaved && !working) return ["bad", `${unsaved} unsaved`];
    if (unsaved && (this.#slow || link.status === "down")) {
      return ["warn", `${unsaved} unsaved: waiting for ${setup?.advice.backend}`];
    }
    if (unsaved) return ["busy", `${unsaved} unsaved`];
    if (link.status !== "up") return [working ? "warn" : "bad", "Disconnected"];
    if (refused) return ["bad", `${refused} not saved`];
    if (form.touched) return ["busy", "Choices not saved yet"];
    if (noteUnsent) return ["busy", "Note not saved yet"];
    if (!setup) return ["busy", ""];
    return setup.inMemory ? ["warn", "In memory: not saved to disk"] : ["good", "All saved"];
  }

  #trouble() {
    const { link, problem, unsaved, setup, outbox, working } = this.#session;
    const answers = unsaved === 1 ? "Your last answer" : `Your last ${unsaved} answers`;
    if (link.status === "gone") {
      const lost = unsaved ? ` ${answers} may be lost; any item without one will come again.` : "";
      const { backend = "the kernel", resume = "" } = setup?.advice ?? {};
      return `Disconnected: ${backend} has stopped.${lost} ${resume}`;
    }
    if (link.status === "down" && outbox) {
      const where = outbox.safe ? "in this browser" : "while this page stays open";
      const kept = `${unsaved ? answers : "Answers"} will be kept ${where}, and saved when it returns.`;
      return `No connection to the server. ${working ? "You can go on. " : ""}${kept}`;
    }
    if (link.status === "down") return "Disconnected from the server. Waiting for it to return.";
    const cause = link.failure || problem;
    const kept = unsaved ? ` ${answers} will be kept here and tried again.` : "";
    return cause && `${cause}${kept}`;
  }
}

/** Return the name of a card that is no worker's. */
export function roleOf(/** @type {Setup} */ { review, audit }) {
  return review ? "Review" : audit ? "Blind audit" : null;
}

/** Return the line above the progress bar, and how full the bar is. */
function progressOf(
  /** @type {Queue["progress"]} */ { answered, settled, skipped = 0, remaining },
) {
  if (remaining === undefined) return { text: "", share: 0 };
  const done = settled ?? answered ?? 0;
  const pieces = [
    `${done.toLocaleString("en")} ${settled === undefined ? "answered" : "settled"}`,
    skipped && `${skipped.toLocaleString("en")} skipped`,
    `${remaining.toLocaleString("en")} to go`,
  ];
  const share = remaining ? (done + skipped) / (done + skipped + remaining) : 1;
  return { text: pieces.filter(Boolean).join(" · "), share };
}
