// Shows a form that the kernel draws, and tells the kernel what is typed and clicked in it.

import { download } from "../panels/download.js";
import { patch } from "../panels/tree.js";
import { Fields } from "./fields.js";
import { focusKeeper } from "./focus.js";
import { focusFirstBlank, keepKeysWithCard } from "./keys.js";

const TYPING_MS = 300;

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  const removal = new AbortController();
  const { signal } = removal;
  const root = el.appendChild(document.createElement("div"));
  root.className = "dsw-panel dsw-form-root";
  const fields = new Fields(root);
  const keepingFocus = focusKeeper(root);
  let count = 0;
  let timer = 0;
  /** The number of the last message, until the kernel has seen it. */
  let awaited = "";
  /** The pick that is being carried out. */
  let pressed = "";

  /** @param {string} [pick] */
  const send = (pick) => {
    clearTimeout(timer);
    // While the kernel is busy, changes gather into one message.
    if (!pick && (awaited || !fields.changed)) return;
    awaited = `${view}:${++count}`;
    model.send({ view, number: awaited, changes: fields.take(), ...(pick && { pick }) });
  };
  /** @param {string | null | undefined} pick */
  const press = (pick) => {
    if (!pick || pick === pressed) return;
    pressed = pick;
    send(pick);
    markPressed();
  };
  const markPressed = () => {
    for (const button of root.querySelectorAll("[data-pick]")) {
      button.ariaBusy = button.getAttribute("data-pick") === pressed ? "true" : null;
    }
  };
  const followCard = keepKeysWithCard(root, () => send('["painted"]'), signal);

  const draw = () => {
    const answered = awaited !== "" && model.get("seen") === awaited;
    const clicked = answered && pressed !== "";
    if (answered) {
      [awaited, pressed] = ["", ""];
      fields.acknowledge();
    }
    keepingFocus(() => {
      patch(root, model.get("tree"));
      fields.show();
    });
    markPressed();
    if (answered) send();
    if (clicked) {
      showOutcome(root);
      followCard();
    }
  };

  /** @param {Event} event */
  const onEdit = ({ target, type }) => {
    // Enter raises `change` after its action was sent. Noted again, the text would come back.
    if (type === "input") fields.note(target);
    clearTimeout(timer);
    timer = setTimeout(send, type === "input" ? TYPING_MS : 0);
  };
  root.addEventListener("input", onEdit);
  root.addEventListener("change", onEdit);
  root.addEventListener("click", ({ target, detail }) => {
    // The second half of a double click must not press a button that has just taken this place.
    if (detail > 1 || !(target instanceof Element)) return;
    const button = target.closest("[data-pick]");
    if (button?.hasAttribute("data-copy")) copy(button);
    else press(button?.getAttribute("data-pick"));
  });
  root.addEventListener("keydown", ({ target, key, isComposing }) => {
    if (key === "Enter" && !isComposing && target instanceof HTMLElement)
      press(target.dataset.enter);
  });
  // A card that has ended offers the audit and the export, and the bar above it goes there.
  const onShow = (/** @type {Event} */ event) => {
    const screen = root.querySelector("[data-card]") && root.closest(".dsw-screen");
    if (event instanceof CustomEvent && screen?.contains(/** @type {Node} */ (event.target)))
      press(JSON.stringify(["go_to", event.detail]));
  };
  document.addEventListener("dsw-show", onShow, { signal });

  /**
   * @param {{view: string, request?: object, file?: string}} message
   * @param {BlobPart[]} buffers
   */
  const onMessage = ({ view: addressee, request, file }, buffers) => {
    if (addressee !== view) return;
    if (file) download(file, buffers);
    else el.dispatchEvent(new CustomEvent("dsw-request", { detail: request, bubbles: true }));
  };
  const listeners = { "change:tree": draw, "change:seen": draw, "msg:custom": onMessage };
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  draw();
  followCard();
  focusFirstBlank(root, signal);
  return () => {
    clearTimeout(timer);
    removal.abort();
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
  };
}

/** Select the text that stands before `button`, and copy it where the browser allows that. */
function copy(/** @type {Element} */ button) {
  if (button.previousSibling) getSelection()?.selectAllChildren(button.previousSibling);
  navigator.clipboard?.writeText(button.getAttribute("data-copy") ?? "").then(() => {
    button.textContent = "Copied";
  });
}

/** After a click, go to the first mistake, or else to what the click came to. */
function showOutcome(/** @type {HTMLElement} */ root) {
  const field = root.querySelector('[aria-invalid="true"]');
  if (field instanceof HTMLElement) field.focus();
  const shown = ".dsw-mistake:not(:empty), .dsw-outcome:not(:empty)";
  root.querySelector(shown)?.scrollIntoView({ block: "nearest" });
}

export default { render };
