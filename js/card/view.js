/** @import { Command } from "./keys.js" */
/** @import { Host, Setup } from "./protocol" */
/** @import { Session } from "./session.js" */
import { Answers } from "./answers.js";
import { Choices } from "./choices.js";
import { h, say } from "./dom.js";
import { Drawer } from "./drawer.js";
import { holdFocus, isField } from "./focus.js";
import { isChord, Keymap } from "./keys.js";
import { keepPresence } from "./presence.js";
import { Stage } from "./stage.js";
import { Status } from "./status.js";
import { Tools } from "./tools.js";
import { Welcome } from "./welcome.js";

/** @type {Record<string, number>} */
const SCROLLS = { ArrowDown: 0.2, ArrowUp: -0.2, PageDown: 0.9, PageUp: -0.9, " ": 0.9 };

/** The card: draws a session, and turns keys and clicks into its actions. */
export class View {
  element = h("div", { class: "dsw-card", tabindex: "0", role: "group" });
  #note = h("input", {
    class: "dswc-note-text",
    type: "text",
    dir: "auto",
    placeholder: "A note, saved with your answer. Enter returns to the classes.",
    "aria-label": "Note",
  });
  #standing = h("p", { class: "dswc-standing" });
  #answers = new Answers();
  #choices = new Choices((position) => this.#choose(position));
  #tools = new Tools((command) => this.#run(command));
  #keymap = new Keymap([]);
  /** @type {Setup | null} */
  #setup = null;
  #classesPainted = false;
  #renaming = false;
  #session;
  #host;
  #stage;
  #status;
  #drawer;
  #welcome;
  #body;

  /**
   * @param {Session} session
   * @param {Host} host
   * @param {AbortSignal} signal  ends the view
   */
  constructor(session, host, signal) {
    this.#session = session;
    this.#host = host;
    this.#stage = new Stage(host, session.assets, signal);
    this.#drawer = new Drawer(session, () => this.#focus());
    this.#status = new Status(session, () => this.#askName(true));
    this.#welcome = new Welcome((name) => {
      session.introduce(name);
      this.#askName(false);
    });
    this.#body = h(
      "div",
      { class: "dswc-body" },
      this.#standing,
      this.#stage.element,
      this.#answers.element,
      this.#choices.element,
      this.#note,
      this.#tools.element,
    );
    const { header, alert, footer } = this.#status;
    this.element.append(header, this.#welcome.element, this.#body, alert, footer);
    this.element.append(this.#drawer.element);
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#note.addEventListener("input", () => {
      session.note = this.#note.value;
    });
    this.#note.addEventListener("blur", () => this.#drawNote());
    holdFocus(this.element, host, signal);
    keepPresence(this.element, session, signal);
    const draw = () => this.#draw();
    session.listeners.add(draw);
    signal.addEventListener("abort", () => session.listeners.delete(draw));
    draw();
  }

  #draw() {
    const { setup, state, current, working, revisiting, unsaved } = this.#session;
    if (setup && setup !== this.#setup) this.#adopt(setup);
    const naming = this.#renaming || Boolean(setup && !setup.review && setup.worker === null);
    this.#welcome.element.hidden = !naming;
    this.#body.hidden = naming;
    this.element.classList.toggle("dswc-stopped", !working);
    this.element.classList.toggle("dswc-idle", !current);
    if (current) this.#stage.showItem(current);
    else if (!state || state.queue.length || unsaved)
      this.#stage.showMessage("", "Waiting for the kernel…");
    else this.#stage.showMessage(state.ending.title, state.ending.text);
    say(this.#standing, revisiting && !setup?.review ? `Your answer: ${current?.standing}` : "");
    this.#answers.show(current);
    this.#choices.markGiven(current?.given);
    this.#drawNote();
    this.#tools.element.hidden = !setup;
    this.#choices.element.hidden = !setup;
    this.#tools.draw(this.#session, this.#keymap, this.#drawer.topic);
    this.#status.draw();
  }

  #drawNote() {
    const { note } = this.#session;
    if (this.#note.value !== note) this.#note.value = note;
    this.#note.hidden = !note && document.activeElement !== this.#note;
  }

  /** @param {Setup} setup */
  #adopt(setup) {
    const same = JSON.stringify(setup.classes) === JSON.stringify(this.#setup?.classes);
    const seen = setup.edition === this.#setup?.edition;
    this.#setup = setup;
    this.element.ariaLabel = setup.review ? "Review card" : "Labelling card";
    if (!same) {
      if (document.activeElement?.matches(".dswc-class")) this.#focusFrom(this.#choices.element);
      this.#keymap = new Keymap(setup.classes);
      this.#choices.setClasses(setup.classes, this.#keymap.filters);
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
    if (asking) this.#welcome.input.select();
  }

  /** Whether an answer given now is to an item, and by a key, that the worker can see. */
  get #ready() {
    const visible = this.#stage.painted && this.#classesPainted && !this.#body.hidden;
    return visible && this.#session.working;
  }

  /** @param {number} position */
  #choose(position) {
    if (!this.#ready) {
      if (this.#session.current && this.#session.working) this.#session.tooEarly();
      return;
    }
    if (isField(document.activeElement) || this.#choices.filter.value) this.#focus();
    if (this.#drawer.topic === "list") this.#drawer.close();
    this.#choices.clear();
    this.#choices.flash(position);
    this.#session.answer(position, this.#stage.seconds);
  }

  /** @param {Command} command */
  #run(command) {
    const session = this.#session;
    if (command === "undo") session.undo();
    else if (command === "find") this.#choices.filter.focus();
    else if (command === "skip") {
      // An item that never finishes loading can still be skipped.
      if (this.#stage.begun && session.working) session.skip();
    } else if (command === "note") {
      if (!session.current || this.#setup?.review) return;
      this.#note.hidden = false;
      this.#note.focus();
    } else if (command !== "list" || session.working) {
      this.#drawer.show(this.#drawer.topic === command ? null : command, this.#keymap);
      this.#draw();
    }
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
    else if (isField(document.activeElement) || this.#choices.filter.value) {
      this.#focus();
      this.#choices.clear();
    } else if (this.#drawer.topic) {
      this.#drawer.close();
      this.#draw();
    } else this.#host.leave(this.element);
  }

  /** @param {KeyboardEvent} event */
  #fieldKey(event) {
    const { filter } = this.#choices;
    if (event.target === filter) {
      if (event.key !== "Backspace" || filter.value.length > 1)
        return this.#choices.steer(event.key);
      this.#escape();
      return true;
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
      event.target instanceof Element && event.target.matches("a, button, [controls]");
    if (onControl && (key === "Enter" || key === " ")) return repeat;
    if (this.#body.hidden) {
      if (typed) this.#welcome.input.focus();
      return false;
    }
    const action = this.#keymap.action(event);
    if (action !== undefined) {
      if (repeat) return true;
      if (typeof action === "number") this.#choose(action);
      else this.#run(action);
      return true;
    }
    if (typed && this.#keymap.filters) {
      this.#choices.filter.focus(); // the character follows the focus
      return false;
    }
    if (this.#drawer.steer(key) || (key === " " && this.#stage.togglePlay())) return true;
    if (!(key in SCROLLS) || event.target === this.#drawer.element) return typed;
    if (event.target === this.#answers.element) return false;
    this.#stage.scroll(event.shiftKey ? -SCROLLS[key] : SCROLLS[key]);
    return true;
  }
}
