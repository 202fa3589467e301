/** @import { Subject } from "./kernel.js" */
import { Dialog, showDialog } from "@jupyterlab/apputils";
import { Panel } from "@lumino/widgets";
import { TabKernel } from "./kernel.js";
import { Notice } from "./notice.js";

const SAVING_MS = 1500;

/** The inside of a tab: the Python widget that its kernel shows, or the reason why there is none. */
export class Screen extends Panel {
  #lab;
  #notice = new Notice();
  /** @type {EventTarget | null} */
  #lastFocused = null;
  /** @type {TabKernel | undefined} */
  #kernel;
  /** @type {any} */
  #widget = null;
  /** How many answers went unsaved with the last widget. */
  #lost = 0;

  /**
   * @param {{sessions: any, rendermime: any}} lab
   * @param {(request: any) => void} onRequest takes what the widget asks of Jupyter
   */
  constructor(lab, onRequest) {
    super();
    this.#lab = lab;
    this.addClass("dsw-lab");
    this.addWidget(this.#notice);
    // Until there is a card the tab holds the focus, and the card takes it from there.
    this.node.tabIndex = -1;
    this.node.addEventListener("focusin", (/** @type {Event} */ { target }) => {
      if (target !== this.node) this.#lastFocused = target;
    });
    this.node.addEventListener("dsw-request", (/** @type {CustomEvent} */ event) =>
      onRequest(event.detail),
    );
  }

  /** Show `subject`, on a new kernel. */
  open(/** @type {Subject} */ subject) {
    const stages = { loading: `Opening ${subject.name}…`, restarting: "Restarting Python…" };
    const again = (/** @type {string} */ text, /** @type {string} */ action) => {
      this.#clear();
      this.#notice.offer(text, action, () => {
        this.node.focus();
        this.open(subject);
      });
    };
    this.#wait("Starting Python…");
    this.#kernel?.close();
    this.#kernel = new TabKernel(this.#lab, subject, {
      waiting: (stage) => this.#wait(stages[stage]),
      show: (widget) => this.#show(widget),
      failed: (cause) => again(`${subject.name} could not be opened. ${cause}`, "Try again"),
      ended: () => again("This tab's kernel was shut down.", "Start it again"),
    });
  }

  restart() {
    this.node.focus();
    return this.#kernel?.restart();
  }

  /** Wait briefly for answers to be saved. If some are not, ask the user. */
  async mayClose() {
    const deadline = Date.now() + SAVING_MS;
    while (this.#unsaved && Date.now() < deadline) await new Promise((go) => setTimeout(go, 50));
    if (!this.#unsaved) return true;
    const then = this.#unkept
      ? "The card says why."
      : "This browser keeps what you gave, and saves it when you next open the project here.";
    const { button } = await showDialog({
      title: "Close without saving?",
      body: `${lastAnswers(this.#unsaved)} could not be saved yet. ${then}`,
      buttons: [Dialog.cancelButton({ label: "Keep open" }), Dialog.warnButton({ label: "Close" })],
      defaultButton: 0,
    });
    return button.accept;
  }

  dispose() {
    if (this.isDisposed) return;
    this.#kernel?.close();
    super.dispose();
  }

  /** Give the keys to whatever had them last, or else to the card that is in sight. */
  onActivateRequest() {
    const choices = [this.#lastFocused, ...this.node.querySelectorAll(".dsw-card")];
    const target = choices.find((element) => element?.offsetWidth) ?? this.node;
    target.focus({ preventScroll: true });
  }

  get #unsaved() {
    return this.#countUnsaved("[data-unsaved]");
  }

  /** The unsaved answers that the browser does not keep for the next card. */
  get #unkept() {
    return this.#countUnsaved('[data-unsaved]:not([data-kept="true"])');
  }

  #countUnsaved(/** @type {string} */ selector) {
    const cards = [...this.node.querySelectorAll(selector)];
    return cards.reduce((sum, card) => sum + Number(card.dataset.unsaved), 0);
  }

  #wait(/** @type {string} */ text) {
    this.#clear();
    this.#notice.wait(text);
  }

  #show(/** @type {any} */ widget) {
    this.#clear();
    this.#notice.hide();
    if (this.#lost) {
      const text = `${lastAnswers(this.#lost)} may be lost. Any item without one will come again.`;
      this.#notice.offer(text, "OK", () => {
        this.#notice.hide();
        this.activate();
      });
      this.#lost = 0;
    }
    this.#widget = widget;
    this.addWidget(widget);
  }

  #clear() {
    this.#lost += this.#unkept;
    const hadFocus = this.#widget?.node.contains(document.activeElement);
    this.#widget?.dispose();
    this.#widget = null;
    if (hadFocus) this.node.focus();
  }
}

function lastAnswers(/** @type {number} */ count) {
  return count === 1 ? "Your last answer" : `Your last ${count} answers`;
}
