import { LabIcon } from "@jupyterlab/ui-components";

/** A tag with a tick cut out of it. */
export const projectIcon = new LabIcon({
  name: "ds-widget:project",
  svgstr: `<svg xmlns="http://www.w3.org/2000/svg" width="16" viewBox="0 0 24 24">
    <path class="jp-icon-selectable" fill="#12a594" fill-rule="evenodd" d="M4 4h11.2a2 2 0 0 1 1.6.8
      L22.5 12l-5.7 7.2a2 2 0 0 1-1.6.8H4a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z
      M5.3 12.4l4 4 7-7-1.6-1.6-5.4 5.4-2.4-2.4z"/></svg>`,
});
