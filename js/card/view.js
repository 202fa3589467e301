/** @import { Tool } from "./keys.js" */
/** @import { Host, Setup } from "./protocol" */
/** @import { CardSession } from "./session.js" */
import { Answering } from "./answering.js";
import { AnswerTable } from "./answers.js";
import { h, setText } from "./dom.js";
import { Drawer } from "./drawer.js";
import { holdFocus, isField } from "./focus.js";
import { followGrowth, ignoreDoubleClicks, scrollToCard } from "./guards.js";
import { startHeartbeat } from "./heartbeat.js";
import { ItemView } from "./item.js";
import { isChord, Keymap, keyLabel } from "./keys.js";
import { NameForm } from "./name-form.js";
import { QuestionPicker } from "./picker.js";
import { roleOf, Status } from "./status.js";
import { Toolbar } from "./toolbar.js";

/** @type {Record<string, number>} */
const SCROLLS = { ArrowDown: 0.2, ArrowUp: -0.2, PageDown: 0.9, PageUp: -0.9, " ": 0.9 };
/** @type {Record<string, number>} */
const PANS = { ArrowRight: 0.5, ArrowLeft: -0.5 };
/** @type {Record<string, number>} */
const MOVES = { ArrowDown: 1, ArrowUp: -1 };
const NO_CLASSES = new Keymap({ ordered: false, classes: [] });
const TOO_EARLY = "A key came before its item was on screen, and was ignored";

/** The card: draws a session, and turns keys and clicks into its actions. */
export class CardView {
  element = h("div", { class: "dsw-card", tabindex: "0", role: "group" });
  #note = h("input", {
    class: "dswc-note-text",
    type: "text",
    dir: "auto",
    placeholder: "A note, saved with your answer. Enter returns to the classes.",
    "aria-label": "Note",
  });
  #earlier = h("p", { class: "dswc-earlier" });
  #answers = new AnswerTable();
  #picker = new QuestionPicker((index) => this.#session.pick(index));
  #toolbar = new Toolbar((tool) => this.#run(tool));
  /** @type {Setup | null} */
  #setup = null;
  #classesPainted = false;
  #renaming = false;
  #session;
  #host;
  #item;
  #answering;
  #questions;
  #status;
  #drawer;
  #nameForm;
  #body;

  /**
   * @param {CardSession} session
   * @param {Host} host
   * @param {AbortSignal} signal  ends the view
   */
  constructor(session, host, signal) {
    this.#session = session;
    this.#host = host;
    this.#item = new ItemView(host, session.media, () => this.#draw(), signal);
    const mayAnswer = () => this.#mayAct(this.#item.painted);
    this.#answering = new Answering(session, this.#item, mayAnswer, () => this.#focus());
    this.#questions = this.#answering.questions;
    this.#drawer = new Drawer(session, () => this.#focus());
    this.#status = new Status(session, () => this.#askName(true));
    this.#nameForm = new NameForm((name) => {
      session.setName(name);
      this.#askName(false);
    });
    this.#body = h(
      "div",
      { class: "dswc-body" },
      this.#picker.element,
      this.#earlier,
      this.#item.element,
      this.#answers.element,
      this.#questions.element,
      this.#note,
      this.#toolbar.element,
    );
    const { header, alert, offer, footer } = this.#status;
    this.element.append(header, this.#nameForm.element, this.#body, alert, offer, footer);
    offer.addEventListener("click", () => this.#focus());
    this.element.append(this.#drawer.element);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#note.addEventListener("input", () => {
      session.note = this.#note.value;
    });
    this.#note.addEventListener("blur", () => {
      session.saveNote();
      this.#drawNote();
    });
    ignoreDoubleClicks(this.element);
    followGrowth(this.element, signal);
    holdFocus(this.element, host, signal);
    startHeartbeat(this.element, session, signal);
    const draw = () => this.#draw();
    session.listeners.add(draw);
    signal.addEventListener("abort", () => session.listeners.delete(draw));
    draw();
  }

  /** What asks the question that keys answer. */
  get #asking() {
    return this.#questions.active;
  }

  get #keymap() {
    return this.#asking?.keymap ?? NO_CLASSES;
  }

  #draw() {
    const { setup, current, working, revisiting, tabs } = this.#session;
    if (setup && setup !== this.#setup) this.#applySetup(setup);
    const naming = this.#renaming || Boolean(setup && !roleOf(setup) && setup.worker === null);
    this.#nameForm.element.hidden = !naming;
    this.#body.hidden = naming;
    this.element.classList.toggle("dswc-stopped", !working);
    this.element.classList.toggle("dswc-idle", !current);
    const lines = [`Waiting for ${setup?.advice.backend ?? "the kernel"}…`];
    const waiting = { title: "", lines, offer: null };
    if (current) this.#item.showItem(current, this.#questions.layout);
    else this.#item.showEnding(this.#ending ?? waiting, () => this.#session.more());
    const earlier = [`Your answer: ${current?.status}`, current?.settled].filter(Boolean);
    setText(this.#earlier, revisiting && !setup?.review ? earlier.join("\n") : "");
    this.#answers.show(current);
    if (setup) this.#questions.draw(this.#session.form, current?.key);
    this.#picker.draw(tabs, keyLabel(this.#keymap.keys("pick")[0] ?? ""));
    this.#drawNote();
    this.#toolbar.element.hidden = !setup;
    this.#questions.element.hidden = !setup;
    this.#drawer.follow();
    this.#toolbar.draw(this.#session, this.#keymap, this.#drawer.topic, this.#item.zoomable);
    this.#status.draw();
  }

  /** Why there is no item, once the controller has seen every answer and said so. */
  get #ending() {
    const { state, current, unsaved } = this.#session;
    return current || unsaved || state?.queue.keys.length ? null : (state?.queue.ending ?? null);
  }

  #drawNote() {
    const { note } = this.#session;
    // A field of one line drops line breaks, and setting it again would move the caret.
    if (this.#note.value !== note) this.#note.value = note.replace(/\r?\n/g, " ");
    this.#note.hidden = !note && document.activeElement !== this.#note;
  }

  /** @param {Setup} setup */
  #applySetup(setup) {
    const before = this.#setup;
    const same = JSON.stringify(setup.questions) === JSON.stringify(this.#setup?.questions);
    const seen = setup.id === this.#setup?.id;
    this.#setup = setup;
    this.element.ariaLabel = `${roleOf(setup) ?? "Labelling"} card`;
    if (!same) {
      const kept = isField(document.activeElement) && setup.draftsName === before?.draftsName;
      if (!kept) this.#focusFrom(this.#questions.element);
      this.#questions.setQuestions(setup.questions);
      this.#classesPainted = false;
      requestAnimationFrame(() => {
        this.#classesPainted = true;
      });
    }
    const { topic } = this.#drawer;
    if (!seen) this.#drawer.show(topic === "list" ? null : topic, this.#keymap);
  }

  #focus() {
    this.element.focus({ preventScroll: true });
  }

  /** Take the focus from a part that is about to go. */
  #focusFrom(/** @type {HTMLElement} */ part) {
    if (part.contains(document.activeElement)) this.#focus();
  }

  /** @param {boolean} asking */
  #askName(asking) {
    this.#renaming = asking;
    this.#focus();
    this.#draw();
    if (asking) this.#nameForm.input.select();
  }

  /**
   * Return whether the worker can mean an answer or a skip that comes now. If not, say why.
   * @param {boolean} painted  whether enough of the item is on screen
   */
  #mayAct(painted) {
    const session = this.#session;
    if (!session.current || !session.working) return false;
    if (session.link.status === "down" && !session.supplied) {
      session.remark("This item has not arrived, so the key was ignored");
      return false;
    }
    const seen = painted && this.#classesPainted && !this.#body.hidden && !session.shifting;
    if (!seen) session.remark(TOO_EARLY);
    else if (this.#drawer.topic === "list") this.#drawer.close();
    return seen;
  }

  /** @param {Tool} tool */
  #run(tool) {
    const session = this.#session;
    if ((tool === "skip" || tool === "undo") && isField(document.activeElement)) this.#focus();
    if (tool === "find") this.#asking?.find?.();
    else if (tool === "pick") {
      const { tabs } = session;
      if (tabs.length > 1) session.pick((tabs.findIndex(({ open }) => open) + 1) % tabs.length);
    } else if (tool === "zoom") this.#item.toggleZoom();
    else if (tool === "undo") {
      if (this.#drawer.topic === "list") this.#drawer.close();
      if (!this.#asking?.typing) session.undo();
    } else if (tool === "skip") {
      // An item that never finishes loading can still be skipped.
      if (this.#mayAct(this.#item.begun)) session.skip();
    } else if (tool === "note") {
      if (this.#setup && roleOf(this.#setup))
        session.remark(`${roleOf(this.#setup)} takes no notes`);
      else if (session.current) {
        this.#note.hidden = false;
        this.#note.focus();
      }
    } else if (tool !== "list" || session.reachable) {
      this.#drawer.show(this.#drawer.topic === tool ? null : tool, this.#keymap);
      this.#draw();
      scrollToCard(this.element, this.element);
    }
    if (tool !== "find") this.#asking?.clear?.();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.isComposing) return;
    let handled = event.key === "Escape";
    if (handled) this.#escape();
    else handled = isField(event.target) ? this.#fieldKey(event) : this.#cardKey(event);
    if (!handled) return;
    event.preventDefault();
    event.stopPropagation();
  }

  #escape() {
    if (this.#renaming) this.#askName(false);
    else if (isField(document.activeElement) || this.#asking?.typing) {
      this.#focus();
      this.#asking?.clear?.();
    } else if (this.#drawer.topic) {
      this.#drawer.close();
      this.#draw();
    } else if (this.#item.zoomed) this.#item.toggleZoom();
    else this.#host.leave(this.element);
  }

  /** @param {KeyboardEvent} event */
  #fieldKey(event) {
    if (event.target instanceof Node && this.#asking?.element.contains(event.target)) {
      return this.#asking.onFieldKey?.(event) ?? false;
    }
    if (event.target !== this.#note || event.key !== "Enter") return false;
    this.#focus();
    return true;
  }

  /** @param {KeyboardEvent} event */
  #cardKey(event) {
    const { key, repeat } = event;
    const typed = key.length === 1 && key !== " " && !isChord(event);
    const onControl =
      event.target instanceof Element && event.target.matches("a, button, summary, [controls]");
    if (onControl && (key === "Enter" || key === " ")) return repeat;
    if (this.#body.hidden) {
      if (typed) this.#nameForm.input.focus();
      return false;
    }
    if (key === "Enter" && !repeat && this.#ending?.offer) {
      this.#session.more();
      return true;
    }
    // Sideways arrows skip and list only where they can mean nothing else.
    if (key in PANS && event.target instanceof HTMLMediaElement) return false;
    if (this.#drawer.handleKey(key)) return true;
    // A picker may take the arrows, unless they move through a zoomed picture.
    const arrow = key in PANS || key in MOVES;
    const answer = arrow && this.#item.zoomed ? undefined : this.#answering.actionOf(event);
    const pans = !answer && key in PANS && this.#drawer.topic !== "list";
    if (pans && this.#item.pan(PANS[key])) return true;
    const { form } = this.#session;
    if (
      !answer &&
      key in MOVES &&
      form.choices.length > 1 &&
      !this.#item.zoomed &&
      !isChord(event)
    ) {
      this.#answering.goTo(form.at + MOVES[key]);
      return true;
    }
    const action = this.#keymap.action(event);
    const command = answer ?? (typeof action === "string" ? () => this.#run(action) : undefined);
    // In the list, a class's key could be meant for the chosen row as well as for the item.
    if ((answer || action === "skip" || (!command && typed)) && this.#drawer.topic === "list") {
      this.#session.remark("Open a row with Enter, or close the list with Esc");
      return true;
    }
    if (command) {
      if (repeat && !(answer && this.#asking?.repeats?.includes(key))) return true;
      // The card keeps the keyboard when the page is scrolled away from it.
      if (scrollToCard(this.element, this.#item.element)) command();
      else this.#session.remark(TOO_EARLY);
      return true;
    }
    if (typed && this.#keymap.filters) {
      this.#asking?.find?.(); // the character follows the focus
      return false;
    }
    if (key === " " && this.#item.togglePlay()) return true;
    if (!(key in SCROLLS) || event.target === this.#drawer.element) return typed;
    if (event.target === this.#answers.element) return false;
    this.#item.scroll(event.shiftKey ? -SCROLLS[key] : SCROLLS[key]);
    return true;
  }
}
