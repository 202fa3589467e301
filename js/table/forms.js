// What each action asks before it goes ahead.

/** @import { Sheet } from "./dialog.js" */
/** @import { Setup } from "./protocol" */
/** @import { TableSession } from "./session.js" */
import { h } from "../card/dom.js";
import { Choices } from "./choices.js";
import { items } from "./controls.js";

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
  // A label that points into its item cannot be given to many.
  const asked = setup.questions.filter(({ name }) => !setup.oneByOne.includes(name));
  const choices = asked.length ? new Choices(asked) : null;
  const several = asked.length > 1 && note("A question without a choice stays as it is.");
  const left = setup.oneByOne.map((each) => `“${each}”`).join(", ");
  const elsewhere = op === "label" ? "Use “Label on a card”." : "Set its gold in review.";
  const others = left !== "" && note(`${left} is answered item by item. ${elsewhere}`);
  const title = () => `${op === "label" ? "Label" : "Set the gold of"} ${selected(session)}`;
  if (!choices) return { title, content: [others] };
  return {
    title,
    content: [name?.element ?? false, choices.element, several, others, note(ADVICE[op])],
    verb: op === "label" ? "Label" : "Set gold",
    onKey: (event) => choices.onKey(event),
    accept() {
      const values = setup.questions.map((each) => choices.values[asked.indexOf(each)] ?? null);
      if (name && !name.read()) return NO_NAME;
      if (values.every((chosen) => chosen === null)) return "Choose an answer.";
      session.act(
        { op, setup: setup.id, choices: values, ...(name && { name: name.read() }) },
        seen,
      );
      return undefined;
    },
  };
};

export const labelForm = answerForm("label");
export const goldForm = answerForm("gold");

/** @type {Form} */
export function clearGoldForm(session, { questions }) {
  const [seen, names] = [session.state?.selection.version, questions.map(({ name }) => name)];
  const field = ticks("Questions", names);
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
  const known = ticks("Workers", workers);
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
 * @param {string} title
 * @param {string[]} names
 */
function ticks(title, names) {
  const inputs = names.map(() => h("input", { type: "checkbox" }));
  const labels = names.map((each, at) => h("label", {}, inputs[at], h("bdi", {}, each)));
  const element = h("fieldset", {}, h("legend", {}, title), h("div", {}, ...labels));
  return { element, read: () => inputs.flatMap(({ checked }, at) => (checked ? at : [])) };
}
