// What the card and the table need of a Jupyter widget.

/** @import { Host } from "../card/protocol" */
import { followKernel } from "./kernel.js";

/**
 * @typedef {object} Model
 * @property {(content: unknown) => void} send
 * @property {(event: string, callback: (message: any, buffers: DataView[]) => void) => void} on
 * @property {any} widget_manager
 */

/**
 * @param {Model} model
 * @returns {Host}
 */
export function jupyterHost(model) {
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
      return () => {
        // Lumino refuses to detach a widget whose parent has left the page already.
        if (!view.el.isConnected) document.body.append(view.el);
        view.remove();
      };
    },
  };
}

/**
 * Pass a model's messages and its kernel's state on to a session. Returns what stops that.
 * @param {Model} model
 * @param {import("../card/session.js").CardSession | import("../table/session.js").TableSession} session
 */
export function connect(model, session) {
  model.on("msg:custom", (message, buffers) => session.receive(message, buffers));
  // Where the front end does not say that its kernel has gone, a failed send does.
  return followKernel(model.widget_manager?.kernel, (state) => {
    const returned = session.link.status === "down" && state === "up";
    session.link.setStatus(state);
    if (returned) session.open();
  });
}
