import { ILayoutRestorer } from "@jupyterlab/application";
import { WidgetTracker } from "@jupyterlab/apputils";
import { IRenderMimeRegistry } from "@jupyterlab/rendermime";
import { FACTORY, FILE_TYPE, ProjectFactory, ProjectModelFactory } from "../document.js";
import { projectIcon } from "../icon.js";

/** Opens a `.dsw` file in a tab, and again after a reload. */
export const projectPlugin = {
  id: "ds-widget:project",
  description: "Opens a labelling project in a tab.",
  autoStart: true,
  requires: [IRenderMimeRegistry],
  optional: [ILayoutRestorer],
  activate(/** @type {any} */ app, /** @type {any} */ rendermime, /** @type {any} */ restorer) {
    const factory = new ProjectFactory(app, rendermime);
    app.docRegistry.addFileType({
      name: FILE_TYPE,
      displayName: "Labelling Project",
      extensions: [".dsw"],
      mimeTypes: ["application/vnd.sqlite3"],
      contentType: "file",
      fileFormat: "base64",
      icon: projectIcon,
    });
    app.docRegistry.addModelFactory(new ProjectModelFactory());
    app.docRegistry.addWidgetFactory(factory);

    const tracker = new WidgetTracker({ namespace: "ds-widget-project" });
    factory.widgetCreated.connect((/** @type {any} */ _, /** @type {any} */ tab) => {
      tab.title.icon = projectIcon;
      tab.context.pathChanged.connect(() => tracker.save(tab), tab);
      tracker.add(tab);
    });
    restorer?.restore(tracker, {
      command: "docmanager:open",
      args: (/** @type {any} */ tab) => ({ path: tab.context.path, factory: FACTORY }),
      name: (/** @type {any} */ tab) => tab.context.path,
    });
  },
};
