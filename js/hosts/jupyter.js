// Hosts the card in a Jupyter widget. Nothing in js/card knows of either Jupyter or anywidget.

/** @import { Host } from "../card/protocol" */
/** @import { Model } from "./widget.js" */
import { StoredOutbox } from "../card/outbox.js";
import { CardSession } from "../card/session.js";
import { CardView } from "../card/view.js";
import { tellWho } from "./signed-in.js";
import { connect, jupyterHost } from "./widget.js";

/**
 * @param {Model} model
 * @param {CardSession} session
 * @param {unknown} message
 */
function sendOrGiveUp(model, session, message) {
  try {
    model.send(message);
  } catch {
    session.link.setStatus("gone");
  }
}

export default () => {
  /** @type {Host} */
  let host;
  /** @type {CardSession} */
  let session;
  /** @type {Promise<void>} */
  let told;
  return {
    // The session belongs to the model, so unsaved answers outlive a view that Jupyter redraws.
    initialize(/** @type {{model: Model}} */ { model }) {
      host = { ...jupyterHost(model), outbox: new StoredOutbox() };
      // Jupyter's sending is a fifth of a key's work. The browser paints before it runs a timer.
      host.send = (message) => setTimeout(() => sendOrGiveUp(model, session, message));
      told = tellWho(model);
      session = new CardSession(host);
      const unfollow = connect(model, session);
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
      told.then(() => session.open());
      return () => ending.abort();
    },
  };
};
