import { ILabShell, ILayoutRestorer } from "@jupyterlab/application";
import { ICommandPalette, MainAreaWidget, WidgetTracker } from "@jupyterlab/apputils";
import { PathExt } from "@jupyterlab/coreutils";
import { IFileBrowserFactory } from "@jupyterlab/filebrowser";
import { ILauncher } from "@jupyterlab/launcher";
import { IRenderMimeRegistry } from "@jupyterlab/rendermime";
import { UUID } from "@lumino/coreutils";
import { TabPanel } from "@lumino/widgets";
import { FACTORY } from "../document.js";
import { projectIcon } from "../icon.js";
import { Screen } from "../screen.js";

const NEW_PROJECT = "ds-widget:new-project";
const LABEL_THESE = "ds-widget:label-these";
// As in ds_widget/_jupyter/tab/picker.py.
const TABLE = /\.(csv|tsv|tab|txt|xls[xm]?|jsonl?|ndjson|parquet|zip|gz)$/i;

/**
 * @typedef {object} Place
 * @property {string} cwd the folder of the new project
 * @property {string} [source] the table or the folder in `cwd` that holds its items
 * @property {string} id tells set-up tabs apart, also after a reload
 */

/** The ways to the set-up screen: the Launcher, the palette, File > New and the file browser. */
export const setupPlugin = {
  id: "ds-widget:setup",
  description: "Sets up a labelling project from a table or a folder.",
  autoStart: true,
  requires: [IRenderMimeRegistry],
  optional: [IFileBrowserFactory, ILabShell, ILauncher, ICommandPalette, ILayoutRestorer],
  activate(
    /** @type {any} */ app,
    /** @type {any[]} */ ...[rendermime, browsers, labShell, launcher, palette, restorer]
  ) {
    const tracker = new WidgetTracker({ namespace: "ds-widget-setup" });
    const browser = () => browsers?.tracker.currentWidget;
    // Notebook 7 has tabs only on the page of its file browser.
    const notebookTabs = () => [...app.shell.widgets("main")].find((w) => w instanceof TabPanel);
    const hasTabs = () => Boolean(labShell || notebookTabs());

    app.commands.addCommand(NEW_PROJECT, {
      label: (/** @type {any} */ { isPalette }) =>
        isPalette ? "New Labelling Project" : "Labelling Project",
      caption: "Label the rows of a table, or the files in a folder",
      icon: (/** @type {any} */ { isPalette }) => (isPalette ? undefined : projectIcon),
      isVisible: hasTabs,
      isEnabled: hasTabs,
      execute(/** @type {Partial<Place>} */ { cwd, source, id }) {
        const tab = setupTab(app, rendermime, {
          cwd: cwd ?? browser()?.model.path ?? "",
          source,
          id: id ?? UUID.uuid4().slice(0, 8),
        });
        tracker.add(tab);
        if (labShell) labShell.add(tab, "main");
        else {
          notebookTabs().addWidget(tab);
          notebookTabs().currentWidget = tab;
        }
        tab.activate();
        return tab;
      },
    });

    const selected = () => {
      const [file, another] = browser()?.selectedItems() ?? [];
      return file && !another && (file.type === "directory" || TABLE.test(file.name)) ? file : null;
    };
    app.commands.addCommand(LABEL_THESE, {
      label: "Label these…",
      caption: "Set up a labelling project with these items",
      icon: projectIcon.bindprops({ stylesheet: "menuItem" }),
      isVisible: () => hasTabs() && selected() !== null,
      execute() {
        const file = selected();
        const place = file && { cwd: PathExt.dirname(file.path), source: file.name };
        return place && app.commands.execute(NEW_PROJECT, place);
      },
    });

    launcher?.add({ command: NEW_PROJECT, category: "Other", rank: 1.5 });
    palette?.addItem({ command: NEW_PROJECT, category: "Labelling", args: { isPalette: true } });
    restorer?.restore(tracker, {
      command: NEW_PROJECT,
      args: (/** @type {any} */ tab) => tab.place,
      name: (/** @type {any} */ tab) => tab.place.id,
    });
  },
};

/** Return a tab with the set-up screen, which gives way to the project that it makes. */
function setupTab(
  /** @type {any} */ app,
  /** @type {any} */ rendermime,
  /** @type {Place} */ place,
) {
  const { cwd, source, id } = place;
  const lab = { sessions: app.serviceManager.sessions, rendermime };
  const screen = new Screen(lab, async ({ op, name }) => {
    if (op !== "open") return;
    await app.commands.execute("docmanager:open", {
      path: PathExt.join(cwd, name),
      factory: FACTORY,
    });
    tab.close();
    app.commands.execute("filebrowser:refresh");
  });
  const tab = Object.assign(new MainAreaWidget({ content: screen }), { place });
  tab.id = `ds-widget-setup-${id}`;
  tab.toolbar.hide();
  screen.title.label = source ? `Label ${source}` : "New Labelling Project";
  screen.title.icon = projectIcon;
  const path = PathExt.join(cwd, `set-up-${id}`);
  screen.open({ path, name: source ?? "the set-up screen", request: { source } });
  return tab;
}
