import "./lab.css";
import { kernelMenuPlugin } from "./plugins/kernel-menu.js";
import { projectPlugin } from "./plugins/project.js";
import { setupPlugin } from "./plugins/setup.js";

export default [projectPlugin, setupPlugin, kernelMenuPlugin];
