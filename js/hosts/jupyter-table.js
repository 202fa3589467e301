// Hosts the table of items in a Jupyter widget.

/** @import { Model } from "./widget.js" */
import { TableSession } from "../table/session.js";
import { TableView } from "../table/view.js";
import { connect, jupyterHost } from "./widget.js";

export default () => {
  /** @type {TableSession} */
  let session;
  return {
    initialize(/** @type {{model: Model}} */ { model }) {
      session = new TableSession(jupyterHost(model));
      return connect(model, session);
    },
    render(/** @type {{model: Model, el: HTMLElement}} */ { model, el }) {
      const ending = new AbortController();
      el.classList.add("dswb-holder");
      el.append(new TableView(session, jupyterHost(model), ending.signal).element);
      session.open();
      return () => ending.abort();
    },
  };
};
