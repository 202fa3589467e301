import { IMainMenu } from "@jupyterlab/mainmenu";
import { Screen } from "../screen.js";

const RESTART = "ds-widget:restart-kernel";

/** Makes Kernel > Restart Kernel work in the plugin's tabs. */
export const kernelMenuPlugin = {
  id: "ds-widget:kernel-menu",
  description: "Restarts the kernel of a labelling tab.",
  autoStart: true,
  optional: [IMainMenu],
  activate(/** @type {any} */ app, /** @type {any} */ menu) {
    const isEnabled = () => app.shell.currentWidget?.content instanceof Screen;
    app.commands.addCommand(RESTART, {
      label: "Restart Kernel",
      isEnabled,
      execute: () => app.shell.currentWidget.content.restart(),
    });
    menu?.kernelMenu.kernelUsers.restartKernel.add({ id: RESTART, isEnabled });
  },
};
