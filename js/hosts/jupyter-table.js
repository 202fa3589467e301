// Hosts the table of items in a Jupyter widget.

/** @import { Model } from "./widget.js" */
import { TableSession } from "../table/session.js";
import { TableView } from "../table/view.js";
import { tellWho } from "./signed-in.js";
import { connect, jupyterHost } from "./widget.js";

export default () => {
  /** @type {TableSession} */
  let session;
  /** @type {Promise<void>} */
  let told;
  return {
    initialize(/** @type {{model: Model}} */ { model }) {
      told = tellWho(model);
      session = new TableSession(jupyterHost(model));
      return connect(model, session);
    },
    render(/** @type {{model: Model, el: HTMLElement}} */ { model, el }) {
      const ending = new AbortController();
      el.classList.add("dswb-holder");
      el.append(new TableView(session, jupyterHost(model), ending.signal).element);
      told.then(() => session.open());
      return () => ending.abort();
    },
  };
};
