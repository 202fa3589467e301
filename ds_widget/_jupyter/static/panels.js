// js/panels/markup.js
var SLOTS = ["head", "problem", "top", "main", "foot", "cover"];
var MARKS = ".bqplot :is(.line, .dot, .bar, .heatmapcell)";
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
function download(name, parts) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 6e4);
}
function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  const removal = new AbortController();
  const showTip = tooltip(el, removal.signal);
  const send = (message) => {
    try {
      model.send({ view, ...message });
    } catch {
      el.classList.add("dsw-stale");
    }
  };
  const on = (event, listener) => {
    model.on(event, listener);
    removal.signal.addEventListener("abort", () => model.off(event, listener));
  };
  el.classList.add("dsw-slots");
  for (const name of SLOTS) {
    const slot = el.appendChild(document.createElement("div"));
    slot.className = `dsw-slot-${name}`;
    const draw = () => patch(slot, model.get(name));
    on(`change:${name}`, draw);
    draw();
    if (name === "head") followVisibility(slot, (shown) => send({ shown }), removal.signal);
  }
  el.addEventListener("click", ({ target }) => {
    const pick = target instanceof Element && target.closest("[data-pick]");
    if (pick) send({ pick: pick.getAttribute("data-pick") });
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
