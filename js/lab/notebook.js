import { PathExt } from "@jupyterlab/coreutils";
import { NotebookActions } from "@jupyterlab/notebook";

/**
 * Make a notebook beside a project, which loads it and shows its consensus. Open it and run it.
 * @param {any} app
 * @param {string} project the file's path
 */
export async function openInNotebook(app, project) {
  const { contents } = app.serviceManager;
  const folder = PathExt.dirname(project);
  const listing = await contents.get(folder);
  const taken = new Set(listing.content.map((/** @type {any} */ file) => file.name));
  const stem = PathExt.basename(project, PathExt.extname(project));
  let name = `${stem}.ipynb`;
  for (let n = 2; taken.has(name); n++) name = `${stem}-${n}.ipynb`;

  // Renaming refuses to replace a file, which saving under the name would not.
  const untitled = await contents.newUntitled({ path: folder, type: "notebook" });
  const content = notebookOf(PathExt.basename(project));
  await contents.save(untitled.path, { type: "notebook", format: "json", content });
  const { path } = await contents.rename(untitled.path, PathExt.join(folder, name));

  const panel = await app.commands.execute("docmanager:open", { path });
  // Notebook 7 opens it in another page, where the user runs it.
  if (!panel || panel.isDisposed) return;
  await Promise.all([panel.context.ready, panel.sessionContext.ready]);
  await NotebookActions.runAll(panel.content, panel.sessionContext);
}

function notebookOf(/** @type {string} */ file) {
  // A JSON string is a Python string too.
  const sources = [
    `import ds_widget as dsw\n\nproject = dsw.Project(${JSON.stringify(file)})`,
    "consensus = project.consensus()\nconsensus",
  ];
  const cell = { cell_type: "code", execution_count: null, metadata: {}, outputs: [] };
  return {
    nbformat: 4,
    nbformat_minor: 5,
    metadata: { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } },
    cells: sources.map((source, index) => ({ ...cell, id: `cell-${index}`, source })),
  };
}
