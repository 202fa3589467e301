// A project as one of Jupyter's documents. Only the kernel ever reads or writes the file.

import { Notification, showErrorMessage } from "@jupyterlab/apputils";
import { PathExt } from "@jupyterlab/coreutils";
import { ABCWidgetFactory, DocumentWidget, TextModelFactory } from "@jupyterlab/docregistry";
import { openInNotebook } from "./notebook.js";
import { Screen } from "./screen.js";

export const FILE_TYPE = "ds-widget-project";
export const FACTORY = "Labelling Project";

/** With no format, the browser fetches a file's name and size, and none of its content. */
export class ProjectModelFactory extends TextModelFactory {
  get name() {
    return FILE_TYPE;
  }

  get contentType() {
    return "file";
  }

  get fileFormat() {
    return null;
  }
}

export class ProjectFactory extends ABCWidgetFactory {
  #app;
  #rendermime;

  constructor(/** @type {any} */ app, /** @type {any} */ rendermime) {
    const types = [FILE_TYPE];
    super({ name: FACTORY, modelName: FILE_TYPE, fileTypes: types, defaultFor: types });
    this.#app = app;
    this.#rendermime = rendermime;
  }

  createNewWidget(/** @type {any} */ context) {
    keepJupyterOffTheFile(context);
    return new ProjectTab(this.#app, this.#rendermime, context);
  }
}

class ProjectTab extends DocumentWidget {
  constructor(/** @type {any} */ app, /** @type {any} */ rendermime, /** @type {any} */ context) {
    const screen = new Screen({ sessions: app.serviceManager.sessions, rendermime }, ({ op }) => {
      if (op !== "notebook") return;
      openInNotebook(app, context.path).catch((error) =>
        showErrorMessage("The notebook could not be made", error),
      );
    });
    super({ content: screen, context });
    this.toolbar.hide();
    const open = () => {
      if (this.isDisposed) return;
      const name = PathExt.basename(context.path);
      screen.open({ path: context.localPath, name, request: { project: name } });
    };
    // Notebook 7's file browser makes a tab only to dispose of it, and opens another page.
    setTimeout(open);
    // Starting a session inside this signal would rename the file back.
    context.pathChanged.connect(() => setTimeout(open), this);
  }

  async close() {
    if (await this.content.mayClose()) super.close();
  }
}

/**
 * Opening a document copies it to a checkpoint, and reverting to that would erase every label
 * given since. A read-only document is no exception.
 * @param {any} context
 */
function keepJupyterOffTheFile(context) {
  const nothing = async () => {};
  Object.assign(context, {
    save: nothing,
    revert: nothing,
    createCheckpoint: nothing,
    restoreCheckpoint: nothing,
    listCheckpoints: async () => [],
    async saveAs() {
      // ds_widget_lab/copies.py makes Duplicate safe. Jupyter cuts a notice at 140 characters.
      const advice =
        "Labels are saved as they come. For a copy, right-click the file and choose Duplicate. " +
        "That is safe while others label.";
      Notification.info(advice, { autoClose: 8000 });
      return false;
    },
  });
}
