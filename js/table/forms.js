// What each action asks before it goes ahead.

/** @import { Sheet } from "./dialog.js" */
/** @import { Question, Setup } from "./protocol" */
/** @import { TableSession } from "./session.js" */
import { h, keycap } from "../card/dom.js";
import { digitOf } from "../card/keys.js";
import { items } from "./controls.js";

const MOST_BUTTONS = 30; // classes, past which they are a menu
const NUMBER_MS = 1000; // keys this close together may spell one number
const NO_NAME = "Give your name.";
const ADVICE = {
  label:
    "Where others have answered, yours is marked as given with theirs in view, and is not counted " +
    "as independent. A vote that you gave before stays. To decide an item's label, set gold.",
  gold: "Gold decides the label, whatever the workers have answered.",
};

/** @typedef {(session: TableSession, setup: Setup) => Sheet} Form */

/** @type {(op: "label" | "gold") => Form} */
const answerForm = (op) => (session, setup) => {
  const seen = session.state?.selection.version;
  const name = op === "label" ? nameField(setup) : null;
  const fields = setup.questions.map((question) =>
    classField(question, setup.questions.length > 1),
  );
  return {
    title: () => `${op === "label" ? "Label" : "Set the gold of"} ${selected(session)}`,
    content: [name?.element ?? false, ...fields.map(({ element }) => element), note(ADVICE[op])],
    verb: op === "label" ? "Label" : "Set gold",
    onKey(event) {
      const focused = fields.find(({ element }) => element.contains(document.activeElement));
      return (focused ?? fields[0]).onKey?.(event) ?? false;
    },
    accept() {
      const choices = fields.map(({ read }) => read());
      if (name && !name.read()) return NO_NAME;
      if (choices.every((chosen) => chosen === null)) return "Choose an answer.";
      session.act({ op, setup: setup.id, choices, ...(name && { name: name.read() }) }, seen);
      return undefined;
    },
  };
};

export const labelForm = answerForm("label");
export const goldForm = answerForm("gold");

/** @type {Form} */
export function clearGoldForm(session, { questions }) {
  const [seen, names] = [session.state?.selection.version, questions.map(({ name }) => name)];
  const field = ticks("Questions", "checkbox", names);
  return {
    title: () => `Clear the gold of ${selected(session)}`,
    content: [field.element],
    verb: "Clear gold",
    accept() {
      if (!field.read().length) return "Choose a question.";
      session.act({ op: "cleargold", questions: field.read().map((at) => names[at]) }, seen);
      return undefined;
    },
  };
}

/** @type {Form} */
export function cardForm(session, setup) {
  const [seen, name] = [session.state?.selection.version, nameField(setup)];
  return {
    title: () => `Label ${selected(session)} on a card`,
    content: [name?.element ?? false],
    verb: "Start",
    accept() {
      if (!name?.read()) return NO_NAME;
      session.act({ op: "card", name: name.read() }, seen);
      return undefined;
    },
  };
}

/** @type {Form} */
export function assignForm(session, { workers }) {
  const seen = session.state?.selection.version;
  const known = ticks("Workers", "checkbox", workers);
  const others = h("input", {
    type: "text",
    dir: "auto",
    placeholder: "Names, with commas between",
  });
  return {
    title: () => `Assign ${selected(session)}`,
    content: [
      workers.length > 0 && known.element,
      h("label", { class: "dswb-field" }, workers.length ? "Other workers" : "Workers", others),
      note("Only they are served these items. Choose nobody to serve them to everybody again."),
    ],
    verb: "Assign",
    accept() {
      const typed = others.value.split(",").filter((name) => name.trim());
      session.act(
        { op: "assign", names: [...known.read().map((at) => workers[at]), ...typed] },
        seen,
      );
      return undefined;
    },
  };
}

/** @type {Form} */
export function eraseForm(session) {
  const seen = session.state?.selection.version;
  const warning = "Their content and notes are destroyed for everybody. This cannot be undone.";
  return {
    title: () => `Erase ${selected(session)} for good?`,
    content: [h("p", {}, warning), note("To take items out and keep them, use Remove.")],
    verb: "Erase for good",
    final: true,
    accept() {
      session.act({ op: "erase", count: session.state?.selection.count ?? 0 }, seen);
      return undefined;
    },
  };
}

/** Count the selection, and own up to the part of it that the filters hide. */
function selected(/** @type {TableSession} */ { state }) {
  const { count = 0, listed = 0 } = state?.selection ?? {};
  return items(count) + (listed < count ? ` (${count - listed} not in this list)` : "");
}

function note(/** @type {string} */ text) {
  return h("p", { class: "dswb-muted" }, text);
}

function nameField(/** @type {Setup} */ { worker }) {
  if (worker !== null) return null;
  const input = h("input", {
    type: "text",
    autocomplete: "username",
    maxlength: "100",
    dir: "auto",
  });
  const element = h("label", { class: "dswb-field" }, "Your name", input);
  return { element, read: () => input.value.trim() };
}

/**
 * Ask one question. `read` gives the chosen positions, or null if it was left alone.
 * @param {Question} question
 * @param {boolean} several
 * @returns {{element: HTMLElement, read: () => number | number[] | null, onKey?: Sheet["onKey"]}}
 */
function classField({ name, kind, classes, keys }, several) {
  const title = several ? name : { classes: "Class", scale: "Rating", tags: "Tags" }[kind];
  if (kind !== "tags" && classes.length > MOST_BUTTONS) {
    const options = ["", ...classes].map((each) => h("option", {}, each));
    const menu = h("select", {}, ...options);
    const read = () => (menu.selectedIndex ? menu.selectedIndex - 1 : null);
    return { element: h("label", { class: "dswb-field" }, title, menu), read };
  }
  // No tag at all is an answer, and so is not the same as leaving the question alone.
  const extra = kind === "tags" ? ["no tags"] : several ? ["leave as it is"] : [];
  const field = ticks(title, kind === "tags" ? "checkbox" : "radio", [...classes, ...extra]);
  const none = field.inputs[classes.length];
  none?.parentElement?.classList.add("dswb-muted");
  field.element.addEventListener("change", ({ target }) => {
    for (const input of field.inputs)
      if ((input === none) !== (target === none)) input.checked = false;
  });
  const read = () => {
    if (none?.checked) return kind === "tags" ? [] : null;
    if (kind !== "tags") return field.read()[0] ?? null;
    return field.read().length ? field.read() : null;
  };
  for (const [at, key] of keys.entries()) {
    if (key !== null && key !== classes[at]) field.inputs[at].after(keycap(key));
  }
  return { element: field.element, read, onKey: pickByNumber(keys, field.inputs) };
}

/**
 * Return a handler of keys that ticks the class whose number is typed: 1, and on 0 then 10.
 * @param {(string | null)[]} keys
 * @param {HTMLInputElement[]} inputs
 */
function pickByNumber(keys, inputs) {
  let [typed, typedAt] = ["", 0];
  return (/** @type {KeyboardEvent} */ event) => {
    const key = /^[\d.,-]$/.test(event.key) ? event.key.replace(",", ".") : undefined;
    const next = key ?? digitOf(event);
    if (!next) return false;
    const longer = typed + next;
    const goesOn = typed.endsWith("-") || event.timeStamp - typedAt < NUMBER_MS;
    typed = goesOn && keys.some((each) => each?.startsWith(longer)) ? longer : next;
    typedAt = event.timeStamp;
    const input = inputs[keys.indexOf(typed)];
    input?.focus({ preventScroll: true });
    input?.click();
    return true;
  };
}

/**
 * @param {string} title
 * @param {"radio" | "checkbox"} type
 * @param {string[]} names
 */
function ticks(title, type, names) {
  const name = Math.random().toString(36);
  const inputs = names.map(() => h("input", { type, name }));
  const labels = names.map((each, at) => h("label", {}, inputs[at], h("bdi", {}, each)));
  const element = h("fieldset", {}, h("legend", {}, title), h("div", {}, ...labels));
  return { element, inputs, read: () => inputs.flatMap(({ checked }, at) => (checked ? at : [])) };
}
