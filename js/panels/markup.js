// The text and buttons around the charts.

/** @import { Tree } from "./tree.js" */
/** @import { KernelState } from "../hosts/kernel.js" */
import { followKernel } from "../hosts/kernel.js";
import { focusComingCard } from "./card-keys.js";
import { download } from "./download.js";
import { patch } from "./tree.js";

const OFFLINE = {
  up: "",
  down: "Not live: the connection to the kernel is lost. Trying to reconnect…",
  gone: "Not live: the kernel behind these figures has stopped.",
};
const SLOTS = ["head", "problem", "top", "main", "foot", "cover"];
const MARKS = ".bqplot :is(.line, .dot, .bar, .heatmapcell)";

/**
 * Call `report` whenever `element` is put on screen or taken off it, as by a change of tab.
 * @param {HTMLElement} element
 * @param {(shown: boolean) => void} report
 * @param {AbortSignal} signal
 */
function followVisibility(element, report, signal) {
  /** @type {boolean | undefined} */
  let last;
  const check = () => {
    const shown = !signal.aborted && !document.hidden && element.offsetWidth > 0;
    if (shown !== last) report(shown);
    last = shown;
  };
  const observer = new ResizeObserver(check);
  observer.observe(element);
  document.addEventListener("visibilitychange", check, { signal });
  signal.addEventListener("abort", () => {
    observer.disconnect();
    check();
  });
}

/**
 * Return a function that shows a tooltip at the pointer, if that is still on a chart's mark.
 * bqplot's own would show the text of the previous mark for as long as the kernel is busy.
 * @param {HTMLElement} el in the panel
 * @param {AbortSignal} signal
 */
function tooltip(el, signal) {
  const tip = document.createElement("div");
  tip.className = "dsw-tip";
  tip.role = "tooltip";
  /** @type {PointerEvent | undefined} */
  let pointer;
  const place = () => {
    if (!pointer || !tip.isConnected) return;
    const left = Math.min(pointer.clientX + 12, innerWidth - tip.offsetWidth - 8);
    const top = pointer.clientY - tip.offsetHeight - 10;
    tip.style.translate = `${left}px ${top < 0 ? pointer.clientY + 18 : top}px`;
  };
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const mark = event.target instanceof Element && event.target.closest(MARKS);
    if (mark !== pointer?.target) tip.remove();
    pointer = mark && el.closest(".dsw-panel")?.contains(mark) ? event : undefined;
    place();
  };
  for (const type of /** @type {const} */ (["pointerover", "pointermove"])) {
    document.addEventListener(type, follow, { signal, passive: true });
  }
  signal.addEventListener("abort", () => tip.remove());
  /** @param {Tree[]} trees */
  return (trees) => {
    if (!pointer) return;
    patch(tip, trees);
    document.body.append(tip);
    place();
  };
}

/**
 * Return a notice that shows while the panel cannot follow its project.
 * @param {any} model
 * @param {HTMLElement} el
 * @param {AbortSignal} signal
 */
function offlineNotice(model, el, signal) {
  const notice = document.createElement("div");
  notice.className = "dsw-offline";
  notice.role = "status";
  /** @type {KernelState} */
  let kernel = "up";
  const draw = () => {
    // ipywidgets sets this class after a change of kernel, and on a widget from a saved notebook.
    const orphaned = el.classList.contains("jupyter-widgets-disconnected");
    const state = orphaned ? "gone" : kernel;
    notice.textContent = OFFLINE[state] + (state === "gone" ? ` ${model.get("resume")}` : "");
  };
  /** @param {KernelState} state */
  const report = (state) => {
    if (kernel !== "gone") kernel = state;
    draw();
  };
  const classes = new MutationObserver(draw);
  classes.observe(el, { attributeFilter: ["class"] });
  const unfollow = followKernel(model.widget_manager?.kernel, report);
  signal.addEventListener("abort", () => {
    classes.disconnect();
    unfollow();
  });
  draw();
  return { notice, report };
}

/**
 * Bring the demo's card into view, and hold it there while the other cells are still drawing.
 * @param {Element} el
 */
function scrollToDemo(el) {
  const demo = el.closest(".dsw-scroll-here");
  if (!(demo instanceof HTMLElement) || demo.dataset.scrolled) return;
  demo.dataset.scrolled = "true";
  const timer = setInterval(() => demo.scrollIntoView({ block: "start" }), 200);
  const signal = AbortSignal.timeout(3000);
  const stop = () => clearInterval(timer);
  signal.addEventListener("abort", stop);
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    document.addEventListener(type, stop, { signal, capture: true, passive: true });
  }
}

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  const removal = new AbortController();
  const showTip = tooltip(el, removal.signal);
  const offline = offlineNotice(model, el, removal.signal);
  /** @param {object} message */
  const send = (message) => {
    try {
      model.send({ view, ...message });
    } catch {
      offline.report("gone");
    }
  };
  /**
   * @param {string} event
   * @param {(...values: any[]) => void} listener
   */
  const on = (event, listener) => {
    model.on(event, listener);
    removal.signal.addEventListener("abort", () => model.off(event, listener));
  };

  /** @param {boolean} shown */
  const reportShown = (shown) => {
    send({ shown });
    if (shown) scrollToDemo(el);
  };

  el.classList.add("dsw-slots");
  el.append(offline.notice);
  for (const name of SLOTS) {
    const slot = el.appendChild(document.createElement("div"));
    slot.className = `dsw-slot dsw-slot-${name}`;
    const draw = () => patch(slot, model.get(name));
    on(`change:${name}`, draw);
    draw();
    if (name === "head") followVisibility(slot, reportShown, removal.signal);
  }
  /** @type {string | null | undefined} */
  let lastPick;
  el.addEventListener("click", ({ target, detail }) => {
    const pick =
      target instanceof Element && target.closest("[data-pick]")?.getAttribute("data-pick");
    // The second half of a double click must not press a button that has just taken this place.
    if (!pick || (detail > 1 && pick !== lastPick)) return;
    lastPick = pick;
    send({ pick });
    if (target.closest("[data-opens-card]")) focusComingCard(target);
  });
  on("msg:custom", (message, buffers) => {
    if (message.tip) showTip(message.tip);
    else if (message.view === view) download(message.file, buffers);
  });
  return () => removal.abort();
}

export default { render };
