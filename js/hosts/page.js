// Hosts the card on a colleague's page, which `ds-widget serve` serves.

/** @import { Host } from "../card/protocol" */
import { StoredOutbox } from "../card/outbox.js";
import { CardSession } from "../card/session.js";
import { changesInWords } from "../card/unsaved.js";
import { CardView } from "../card/view.js";
import { Connection } from "../page/connection.js";
import { message, welcome } from "../page/screens.js";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

function show(/** @type {HTMLElement} */ screen) {
  main.replaceChildren(screen);
  screen.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** @param {string} token */
function visit(token) {
  // The start of a token tells links apart, and opens nothing.
  const outbox = new StoredOutbox(token.slice(0, 8));
  /** @type {Host} */
  const host = {
    send: (request) => connection.send(request),
    outbox,
    mount: () => Promise.reject(new Error("This page shows no widgets.")),
    leave: (card) => card.blur(),
    suppressShortcuts() {},
  };
  const session = new CardSession(host);
  const ending = new AbortController();
  let begun = false;

  const unsaved = (/** @type {string} */ fate) => {
    const words = begun ? session.unsavedInWords : changesInWords(outbox.left());
    return words && `Your ${words} ${fate}.`;
  };
  /** Say what becomes of the worker's work, now that this link takes no more of it. */
  const whatRemains = () => {
    const fate = outbox.safe
      ? "will be kept in this browser, and saved when you open a working link here"
      : "could not be saved";
    const draft = "What you typed or chose and did not send is kept in this browser.";
    const unsent = session.noteUnsent || session.form.touched;
    const lines = [
      unsaved(fate),
      session.drafting ? draft : unsent && "What you typed or chose on the last item is not saved.",
      ...(session.notices.refused ? session.notices.texts : []),
    ].filter((line) => typeof line === "string" && line !== "");
    return lines.length || !begun ? lines.map(String) : ["All your answers were saved."];
  };
  const wait = (/** @type {string} */ reason) => {
    const kept = unsaved("will be saved when it returns");
    if (!begun) show(message("Waiting for the server", reason, "This page keeps trying.", kept));
  };
  const start = () => show(new CardView(session, host, ending.signal).element);

  session.link.setStatus("down");
  const connection = new Connection(token, {
    up() {
      session.link.setStatus("up");
      session.open();
    },
    down(reason) {
      session.link.setStatus("down");
      wait(reason);
    },
    refused(reason) {
      session.link.setStatus("gone");
      ending.abort();
      show(message("This link does not work here", reason, ...whatRemains()));
    },
    receive(received, buffers) {
      session.receive(received, buffers);
      if (session.problem) wait(session.problem);
      if (begun || !session.setup) return;
      begun = true;
      document.title = `Labelling as ${session.setup.worker}`;
      const guidelines = welcome(session.setup, start);
      if (guidelines) show(guidelines);
      else start();
    },
  });

  window.addEventListener("beforeunload", (event) => {
    if (session.unsaved && session.link.status !== "gone") event.preventDefault();
  });
  // Nothing else here wants the keyboard, so it goes back to the card.
  document.addEventListener("click", ({ target }) => {
    if (target === main || !main.contains(/** @type {Node} */ (target))) {
      main.querySelector("div")?.focus({ preventScroll: true });
    }
  });
}

// A link pasted over another differs only in its fragment, which loads no page.
window.addEventListener("hashchange", () => location.reload());
// A sentence or a chat program may have put a full stop or a bracket after it.
const token = location.hash.match(/[\w-]+/)?.[0];
if (token) visit(token);
else show(message("This link is not complete", "Open the whole link, with the part after the #."));
