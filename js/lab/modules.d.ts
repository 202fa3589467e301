// JupyterLab provides these at run time. Their types are not installed.
declare module "@jupyter-widgets/*";
declare module "@jupyterlab/*";
declare module "@lumino/*";
declare module "*.css";
