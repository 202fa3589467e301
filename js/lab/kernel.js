import { registerWidgetManager } from "@jupyter-widgets/jupyterlab-manager";
import { signedInUser } from "../hosts/signed-in.js";
import { pageId } from "./page-id.js";

const KERNEL = "ds-widget"; // as in ds_widget_lab/kernels.py
const MODULE = "import ds_widget._jupyter.lab_kernel as tab";
const WIDGET = "application/vnd.jupyter.widget-view+json";
const CLOSING_MS = 10_000;
/** @type {Set<string>} The paths of this page's sessions, with those that are still ending. */
const taken = new Set();

/**
 * @typedef {object} Subject What a tab shows.
 * @property {string} path the kernel starts in this path's folder
 * @property {string} name
 * @property {{project: string} | {source?: string}} request for `lab_kernel.show`
 *
 * @typedef {object} Listener
 * @property {(stage: "loading" | "restarting") => void} waiting
 * @property {(widget: any) => void} show takes a Lumino widget
 * @property {(cause: string) => void} failed
 * @property {() => void} ended the kernel was shut down from elsewhere
 */

/** A tab's own kernel. It hands over the screen's widget, and a new one after each restart. */
export class TabKernel {
  #subject;
  #listener;
  /** @type {any} */
  #session;
  #started;
  #closed = false;
  #user = "";
  /** @type {{model: string, process: string} | null} */
  #shown = null;

  /**
   * @param {{sessions: any, rendermime: any}} lab
   * @param {Subject} subject
   * @param {Listener} listener
   */
  constructor(lab, subject, listener) {
    this.#subject = subject;
    this.#listener = listener;
    this.#started = this.#start(lab).catch((error) => this.#fail(error));
  }

  async restart() {
    await this.#started;
    await this.#session?.kernel?.restart();
  }

  /** End the kernel, once it has saved the answers that are on their way. */
  async close() {
    this.#closed = true;
    await this.#started;
    if (!this.#session) return;
    if (this.#shown) {
      const patience = new Promise((resolve) => setTimeout(resolve, CLOSING_MS));
      await Promise.race([this.#run("close").done.catch(console.warn), patience]);
    }
    try {
      if (!this.#session.isDisposed) await this.#session.shutdown();
      taken.delete(this.#session.path);
    } catch {
      this.#session.dispose(); // a server that is out of reach ends the kernel itself, later
    }
  }

  async #start(/** @type {{sessions: any, rendermime: any}} */ { sessions, rendermime }) {
    const { path, name } = this.#subject;
    const options = { path: takePath(path), name, type: KERNEL, kernel: { name: KERNEL } };
    this.#user = await signedInUser();
    const session = await sessions.startNew(options);
    this.#session = session;
    // In JupyterLab 4.4, a page's second kernel is sent the first one's subshell.
    session.kernel.commsOverSubshells = "disabled";
    session.disposed.connect(() => this.#end());
    session.iopubMessage.connect((/** @type {any} */ _, /** @type {any} */ message) =>
      this.#noticeRestart(message),
    );
    session.statusChanged.connect((/** @type {any} */ _, /** @type {string} */ status) => {
      if (status === "restarting") this.#lose();
      if (status === "dead") this.#end();
    });
    const manager = await widgetManager(session, rendermime);
    // Only now are a new or restarted kernel's widgets heard.
    const draw = () => this.#draw(manager).catch((error) => this.#fail(error));
    manager.restored.connect(draw);
  }

  async #draw(/** @type {any} */ manager) {
    if (this.#closed) return;
    if (!this.#shown) this.#listener.waiting("loading");
    const future = this.#run("show");
    let model = "";
    future.onIOPub = (/** @type {any} */ { content }) => {
      model = content.data?.[WIDGET]?.model_id ?? model;
    };
    // A restart cancels the request, and brings another.
    const reply = await future.done.catch(() => null);
    if (!reply || this.#closed || model === this.#shown?.model) return;
    if (!model) throw new Error(`${reply.content.ename}: ${reply.content.evalue}`);
    this.#shown = { model, process: reply.header.session };
    const view = await manager.create_view(await manager.get_model(model));
    if (!this.#closed) this.#listener.show(view.luminoWidget);
  }

  #run(/** @type {"show" | "close"} */ name) {
    const content = { code: `${MODULE}; tab.${name}()`, store_history: false, allow_stdin: false };
    const request = { ...this.#subject.request, user: this.#user };
    return this.#session.kernel.requestExecute(content, true, { ds_widget: request });
  }

  /** Nobody announces a restart that another client asked for. Another process just answers. */
  #noticeRestart(/** @type {any} */ { header, content }) {
    if (!this.#shown || content.execution_state !== "idle") return;
    if (header.session === this.#shown.process) return;
    this.#lose();
    this.#session.kernel.reconnect();
  }

  #lose() {
    this.#shown = null;
    if (!this.#closed) this.#listener.waiting("restarting");
  }

  #end() {
    this.#shown = null;
    if (!this.#closed) this.#listener.ended();
  }

  #fail(/** @type {any} */ error) {
    if (this.#closed) return;
    const unknownKernel = error.response?.status === 501;
    this.#listener.failed(
      unknownKernel
        ? "Jupyter was started before ds_widget was installed, or its server extension " +
            "ds_widget_lab is disabled. Stop Jupyter and start it again."
        : error.message,
    );
  }
}

/**
 * Return a session's path for one tab alone: two on one path would share a kernel, and closing
 * either would end it. A reload comes to the same path, and so gets its kernel back.
 * @param {string} file
 */
function takePath(file) {
  let path = `${file}-${pageId}`;
  for (let n = 2; taken.has(path); n++) path = `${file}-${pageId}-${n}`;
  taken.add(path);
  return path;
}

/**
 * Return a manager that knows bqplot and anywidget. Only those that are made for a notebook do, so
 * this poses as one. The registration is never disposed, since that throws.
 * @param {any} session
 * @param {any} rendermime
 * @returns {Promise<any>}
 */
function widgetManager(session, rendermime) {
  const { kernelChanged, statusChanged, connectionStatusChanged } = session;
  const notebook = {
    sessionContext: { session, kernelChanged, statusChanged, connectionStatusChanged },
    saveState: { connect() {} },
    urlResolver: rendermime.resolver,
    model: { getMetadata() {}, setMetadata() {} },
  };
  return new Promise((resolve) => {
    const renderer = {
      set manager(/** @type {any} */ manager) {
        resolve(manager);
      },
    };
    registerWidgetManager(notebook, rendermime.clone(), [renderer]);
  });
}
