// Everybody's spans on one text, as review shows them: where they differ, and in what versions.

/** @import { Class } from "../../card/protocol" */
/** @import { Span, SpanText, Stretch } from "./text.js" */
import { button, h, keycap, setText } from "../../card/dom.js";
import { keyLabel } from "../../card/keys.js";
import { hueOf } from "./text.js";

const LANES = 4; // lines under one word
const LONGEST_QUOTE = 48; // characters
const NAMED = 4; // workers on a button

/**
 * @typedef {{worker: string, spans: Span[]}} Opinion  A worker of "" is what the card starts with.
 * @typedef {{spans: Span[], workers: string[]}} Version
 * @typedef {{start: number, end: number, versions: Version[]}} Difference  In code points.
 * @typedef {Stretch & {hue: number, lane: number}} Underline
 */

/**
 * Return each run of overlapping spans that not everybody has alike, the commonest version first.
 * @param {Opinion[]} opinions
 * @returns {Difference[]}
 */
export function differencesOf(opinions) {
  /** @type {{start: number, end: number}[]} */
  const runs = [];
  for (const [start, end] of opinions.flatMap(({ spans }) => spans).sort((a, b) => a[0] - b[0])) {
    const last = runs.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else runs.push({ start, end });
  }
  const all = runs.map((run) => {
    /** @type {Map<string, Version>} */
    const versions = new Map();
    for (const { worker, spans } of opinions) {
      const own = spans.filter((span) => overlaps(span, run));
      const version = versions.get(String(own)) ?? { spans: own, workers: [] };
      if (worker) version.workers.push(worker);
      versions.set(String(own), version);
    }
    const ranked = [...versions.values()].sort((a, b) => b.workers.length - a.workers.length);
    return { ...run, versions: ranked };
  });
  return all.filter(({ versions }) => versions.length > 1);
}

/** Shows one difference at a time, with a button for each version. */
export class Opinions {
  element = h("div", { class: "dswc-opinions", role: "group", "aria-label": "Differences" });
  /** @type {Underline[]} */
  underlines = [];
  #place = h("span", { role: "status" });
  #at = 0;
  /** @type {Span[]} */
  #spans = [];
  #drawn = "";
  #differences;
  #text;
  #keys;
  #actions;

  /**
   * @param {Opinion[]} opinions
   * @param {SpanText} text
   * @param {boolean} lettersFind  whether letters are typed to find a class, and so are no keys
   * @param {{change(spans: Span[]): void, goTo(stretch: Stretch): void}} actions
   */
  constructor(opinions, text, lettersFind, actions) {
    this.#differences = differencesOf(opinions);
    this.#text = text;
    this.#keys = lettersFind ? { next: "=", version: "-" } : { next: "d", version: "v" };
    this.#actions = actions;
    for (const { versions } of this.#differences) {
      for (const [at, { spans }] of versions.filter(({ spans }) => spans.length).entries()) {
        const line = (/** @type {Span} */ span) => ({ hue: hueOf(span[2]), lane: at % LANES });
        this.underlines.push(...spans.map((span) => ({ ...text.stretchOf(span), ...line(span) })));
      }
    }
  }

  /** Where the difference that is shown lies. */
  get stretch() {
    const difference = this.#differences[this.#at];
    return difference ? this.#text.stretchOf([difference.start, difference.end, 0]) : null;
  }

  /** Return what a key does here, if anything. */
  onKey(/** @type {KeyboardEvent} */ { key, shiftKey }) {
    if (!this.#differences.length) return undefined;
    const backward = shiftKey && key !== key.toLowerCase();
    if (key.toLowerCase() === this.#keys.next) return () => this.#move(backward ? -1 : 1);
    if (key.toLowerCase() !== this.#keys.version) return undefined;
    const { versions } = this.#differences[this.#at];
    return () => this.#take(versions[(this.#taken + 1) % versions.length]);
  }

  /**
   * @param {Span[]} spans  those that are marked now
   * @param {Class[]} classes
   */
  draw(spans, classes) {
    this.#spans = spans;
    const count = this.#differences.length;
    this.element.hidden = !count;
    const drawn = count ? JSON.stringify([this.#at, this.#taken, classes]) : "";
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const versions = this.#differences[this.#at].versions.map((version, at, { length }) => {
      const next = at === (this.#taken + 1) % length;
      const element = button(
        "dswc-version",
        () => this.#take(version),
        next && keycap(keyLabel(this.#keys.version)),
        h("bdi", {}, this.#quote(version, classes)),
        h("bdi", { class: "dswc-muted" }, namesOf(version.workers)),
      );
      element.ariaPressed = String(at === this.#taken);
      element.title = version.workers.join(", ");
      if (version.spans[0]) {
        element.style.setProperty("--dsw-hue", String(hueOf(version.spans[0][2])));
      }
      return element;
    });
    setText(this.#place, `Difference ${this.#at + 1} of ${count}`);
    const key = keycap(keyLabel(this.#keys.next));
    const next = count > 1 && button("dswc-tool", () => this.#move(1), key, "Next");
    this.element.replaceChildren(h("div", {}, this.#place, next), ...versions);
  }

  /** The version that is marked at this difference, or -1 for another. */
  get #taken() {
    const difference = this.#differences[this.#at];
    const own = String(this.#spans.filter((span) => overlaps(span, difference)));
    return difference.versions.findIndex(({ spans }) => String(spans) === own);
  }

  #move(/** @type {number} */ step) {
    const count = this.#differences.length;
    this.#at = (this.#at + step + count) % count;
    if (this.stretch) this.#actions.goTo(this.stretch);
  }

  #take(/** @type {Version} */ { spans }) {
    const apart = this.#spans.filter((span) => !overlaps(span, this.#differences[this.#at]));
    this.#actions.change([...apart, ...spans].sort((a, b) => a[0] - b[0]));
    this.#move(0);
  }

  /**
   * @param {Version} version
   * @param {Class[]} classes
   */
  #quote({ spans }, classes) {
    const quotes = spans.map((span) => {
      const { start, end } = this.#text.stretchOf(span);
      const letters = [...this.#text.text.slice(start, end)];
      // Versions differ at their ends.
      const middle = letters.length - LONGEST_QUOTE;
      if (middle > 1) letters.splice(LONGEST_QUOTE / 2, middle, "…");
      return `“\u2068${letters.join("")}\u2069” ${classes[span[2]]?.name}`;
    });
    return quotes.join(", ") || "No span";
  }
}

/**
 * @param {Span} span
 * @param {{start: number, end: number}} run
 */
function overlaps([start, end], run) {
  return start < run.end && end > run.start;
}

function namesOf(/** @type {string[]} */ workers) {
  const more = workers.length - NAMED;
  return workers.slice(0, NAMED).join(", ") + (more > 0 ? ` +${more}` : "");
}
