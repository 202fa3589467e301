// js/hosts/kernel.js
var ENDINGS = ["restarting", "autorestarting", "terminating", "dead"];
function followKernel(kernel, report) {
  const update = () => {
    if (kernel.isDisposed || ENDINGS.includes(kernel.status)) report("gone");
    else report(kernel.connectionStatus === "connected" ? "up" : "down");
  };
  const signals = [kernel?.statusChanged, kernel?.connectionStatusChanged, kernel?.disposed];
  for (const signal of signals) signal?.connect(update);
  return () => {
    for (const signal of signals) signal?.disconnect(update);
  };
}

// js/panels/card-keys.js
var POLL_MS = 30;
var PATIENCE_MS = 6e4;
function focusComingCard(button) {
  const panel = button.closest(".dsw-panel");
  const deadline = Date.now() + PATIENCE_MS;
  const look = () => {
    const held = document.activeElement;
    if (!panel?.isConnected || !(held?.contains(panel) || panel.contains(held))) return;
    const card = panel.querySelector(".dsw-card");
    if (card instanceof HTMLElement && card.offsetWidth) card.focus();
    else if (Date.now() < deadline) setTimeout(look, POLL_MS);
  };
  look();
}

// js/panels/download.js
function download(name, parts) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 6e4);
}

// js/panels/tree.js
function patch(parent, trees) {
  trees.forEach((tree, position) => {
    let node = parent.childNodes[position];
    const name = typeof tree === "string" ? "#text" : tree[0];
    if (node?.nodeName.toLowerCase() !== name) {
      const fresh = name === "#text" ? document.createTextNode("") : document.createElement(name);
      if (node) node.replaceWith(fresh);
      else parent.append(fresh);
      node = fresh;
    }
    if (typeof tree === "string") {
      if (node.nodeValue !== tree) node.nodeValue = tree;
    } else if (node instanceof Element) {
      setAttributes(node, tree[1]);
      patch(node, tree[2]);
    }
  });
  while (parent.childNodes.length > trees.length) parent.lastChild?.remove();
}
function setAttributes(element, attributes) {
  for (const name of element.getAttributeNames()) {
    if (!(name in attributes)) element.removeAttribute(name);
  }
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

// js/panels/markup.js
var OFFLINE = {
  up: "",
  down: "Not live: the connection to the kernel is lost. Trying to reconnect…",
  gone: "Not live: the kernel behind these figures has stopped."
};
var SLOTS = ["head", "problem", "top", "main", "foot", "cover"];
var MARKS = ".bqplot :is(.line, .dot, .bar, .heatmapcell)";
function followVisibility(element, report, signal) {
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
function tooltip(el, signal) {
  const tip = document.createElement("div");
  tip.className = "dsw-tip";
  tip.role = "tooltip";
  let pointer;
  const place = () => {
    if (!pointer || !tip.isConnected) return;
    const left = Math.min(pointer.clientX + 12, innerWidth - tip.offsetWidth - 8);
    const top = pointer.clientY - tip.offsetHeight - 10;
    tip.style.translate = `${left}px ${top < 0 ? pointer.clientY + 18 : top}px`;
  };
  const follow = (event) => {
    const mark = event.target instanceof Element && event.target.closest(MARKS);
    if (mark !== pointer?.target) tip.remove();
    pointer = mark && el.closest(".dsw-panel")?.contains(mark) ? event : void 0;
    place();
  };
  for (
    const type of
    /** @type {const} */
    ["pointerover", "pointermove"]
  ) {
    document.addEventListener(type, follow, { signal, passive: true });
  }
  signal.addEventListener("abort", () => tip.remove());
  return (trees) => {
    if (!pointer) return;
    patch(tip, trees);
    document.body.append(tip);
    place();
  };
}
function offlineNotice(model, el, signal) {
  const notice = document.createElement("div");
  notice.className = "dsw-offline";
  notice.role = "status";
  let kernel = "up";
  const draw = () => {
    const orphaned = el.classList.contains("jupyter-widgets-disconnected");
    const state = orphaned ? "gone" : kernel;
    notice.textContent = OFFLINE[state] + (state === "gone" ? ` ${model.get("resume")}` : "");
  };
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
function scrollToDemo(el) {
  const demo = el.closest(".dsw-scroll-here");
  if (!(demo instanceof HTMLElement) || demo.dataset.scrolled) return;
  demo.dataset.scrolled = "true";
  const timer = setInterval(() => demo.scrollIntoView({ block: "start" }), 200);
  const signal = AbortSignal.timeout(3e3);
  const stop = () => clearInterval(timer);
  signal.addEventListener("abort", stop);
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    document.addEventListener(type, stop, { signal, capture: true, passive: true });
  }
}
function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  const removal = new AbortController();
  const showTip = tooltip(el, removal.signal);
  const offline = offlineNotice(model, el, removal.signal);
  const send = (message) => {
    try {
      model.send({ view, ...message });
    } catch {
      offline.report("gone");
    }
  };
  const on = (event, listener) => {
    model.on(event, listener);
    removal.signal.addEventListener("abort", () => model.off(event, listener));
  };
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
  let lastPick;
  el.addEventListener("click", ({ target, detail }) => {
    const pick = target instanceof Element && target.closest("[data-pick]")?.getAttribute("data-pick");
    if (!pick || detail > 1 && pick !== lastPick) return;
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
var markup_default = { render };
export {
  markup_default as default
};
