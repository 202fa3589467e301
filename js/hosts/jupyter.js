// Hosts the card in a Jupyter widget. Nothing in js/card knows of either Jupyter or anywidget.

/** @import { Host, Message } from "../card/protocol" */
import { CardSession } from "../card/session.js";
import { CardView } from "../card/view.js";
import { followKernel } from "./kernel.js";

/**
 * @typedef {object} Model
 * @property {(content: unknown) => void} send
 * @property {(event: string, callback: (message: Message, buffers: DataView[]) => void) => void} on
 * @property {any} widget_manager
 */

/**
 * @param {Model} model
 * @returns {Host}
 */
function jupyterHost(model) {
  return {
    send: (message) => model.send(message),
    // Lumino reads this attribute on the focused element itself; stopping the event is too late.
    suppressShortcuts: (element) => element.setAttribute("data-lm-suppress-shortcuts", "true"),
    leave(card) {
      const cell = card.closest(".jp-Cell");
      if (cell instanceof HTMLElement) cell.focus({ preventScroll: true });
      else if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    },
    async mount(id, parent) {
      const manager = model.widget_manager;
      const view = await manager.create_view(await manager.get_model(id));
      // Attaching through Lumino tells charts and maps that they may measure themselves.
      if (parent.isConnected) view.luminoWidget.constructor.attach(view.luminoWidget, parent);
      else parent.append(view.el);
      return () => view.remove();
    },
  };
}

export default () => {
  /** @type {Host} */
  let host;
  /** @type {CardSession} */
  let session;
  return {
    // The session belongs to the model, so unsaved answers outlive a view that Jupyter redraws.
    initialize(/** @type {{model: Model}} */ { model }) {
      host = jupyterHost(model);
      session = new CardSession(host);
      model.on("msg:custom", (message, buffers) => session.receive(message, buffers));
      // Where the front end does not say that its kernel has gone, a failed send does.
      const unfollow = followKernel(model.widget_manager?.kernel, (state) => {
        const returned = session.link.status === "down" && state === "up";
        session.link.setStatus(state);
        if (returned) session.open();
      });
      const warn = (/** @type {Event} */ event) => {
        if (session.unsaved && session.link.status !== "gone") event.preventDefault();
      };
      window.addEventListener("beforeunload", warn);
      return () => {
        window.removeEventListener("beforeunload", warn);
        unfollow();
        session.media.keep([]);
      };
    },
    render(/** @type {{el: HTMLElement}} */ { el }) {
      const ending = new AbortController();
      el.classList.add("dswc-holder");
      el.append(new CardView(session, host, ending.signal).element);
      session.open();
      return () => ending.abort();
    },
  };
};
