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

// js/tab/fields.js
var Fields = class {
  /** @type {Map<string, string>} As JSON, by field. */
  #unsent = /* @__PURE__ */ new Map();
  /** @type {Map<string, string>} */
  #sent = /* @__PURE__ */ new Map();
  #root;
  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }
  get changed() {
    return this.#unsent.size > 0;
  }
  /** Keep the value of a control that the user has edited. */
  note(target) {
    const control = (
      /** @type {Control} */
      target
    );
    const { field } = control.dataset;
    if (field === void 0) return;
    const checked = "checked" in control && control.checked;
    if (control.type === "checkbox") this.#unsent.set(field, JSON.stringify(checked));
    else this.#unsent.set(field, isText(control) ? JSON.stringify(control.value) : control.value);
  }
  /** Return the changes to send. */
  take() {
    const changes = Object.fromEntries(this.#unsent);
    this.#sent = new Map([...this.#sent, ...this.#unsent]);
    this.#unsent.clear();
    return changes;
  }
  acknowledge() {
    this.#sent.clear();
  }
  show() {
    for (const element of this.#root.querySelectorAll("[data-field]")) {
      const control = (
        /** @type {Control} */
        element
      );
      const { field = "", value: kernels = "" } = control.dataset;
      const own = this.#unsent.get(field) ?? this.#sent.get(field);
      if (control.type === "password" && control === document.activeElement) continue;
      const value = own === void 0 ? kernels : isText(control) ? JSON.parse(own) : own;
      if (control instanceof HTMLInputElement && !isText(control)) {
        control.checked = value === (control.type === "radio" ? control.value : "true");
      } else if (control.value !== value) control.value = value;
    }
  }
};
function isText(control) {
  return ["text", "textarea", "password"].includes(control.type);
}

// js/tab/focus.js
var CONTROLS = "[data-pick], [data-field]";
function focusKeeper(root) {
  let asker;
  const controls = () => [.../** @type {NodeListOf<HTMLElement>} */
  root.querySelectorAll(CONTROLS)].filter(
    (control) => control.offsetWidth
  );
  return (redraw) => {
    const held = document.activeElement;
    if (!(held instanceof HTMLElement && root.contains(held) && held.matches(CONTROLS))) {
      return redraw();
    }
    const own = { key: keyOf(held), position: controls().indexOf(held), next: held.dataset.then };
    const wasAsked = root.querySelector(".dsw-ask") !== null;
    const answering = held.closest(".dsw-ask") !== null;
    const { selectionStart, selectionEnd } = (
      /** @type {HTMLInputElement} */
      held
    );
    redraw();
    const now = controls();
    const safe = now.find((control) => "safe" in control.dataset);
    if (safe && !wasAsked) {
      asker = own;
      return safe.focus();
    }
    const { key, position, next } = answering && !safe && asker || own;
    const same = now.find((control) => keyOf(control) === key);
    const heir = next ? now.find((control) => control.dataset.place === next) : void 0;
    const target = same ?? heir ?? now[Math.min(position, now.length - 1)];
    if (!target || target === document.activeElement) return;
    target.focus();
    if (same && typeof selectionStart === "number") {
      same.setSelectionRange(selectionStart, selectionEnd);
    }
  };
}
function keyOf(control) {
  const { pick, field } = control.dataset;
  return JSON.stringify([control.className, pick, field, control.getAttribute("value")]);
}

// js/tab/keys.js
var POLL_MS = 30;
function focusFirstBlank(root, signal) {
  const observer = new ResizeObserver(() => {
    if (!root.offsetWidth) return;
    observer.disconnect();
    const blank = root.querySelector('[aria-required="true"][data-value=""]');
    const free = document.activeElement?.contains(root);
    if (free && blank instanceof HTMLElement) blank.focus({ preventScroll: true });
  });
  observer.observe(root);
  signal.addEventListener("abort", () => observer.disconnect());
}
function keepKeysWithCard(root, onCard, signal) {
  let timer = 0;
  signal.addEventListener("abort", () => clearTimeout(timer));
  const look = () => {
    clearTimeout(timer);
    const selector = root.querySelector("[data-card]")?.getAttribute("data-card");
    if (!selector) return;
    const screen = root.closest(".dsw-screen");
    const card = screen?.querySelector(selector);
    if (!(card instanceof HTMLElement && card.offsetWidth)) {
      timer = setTimeout(look, POLL_MS);
      return;
    }
    const held = document.activeElement;
    const free = !held || held.contains(card) || screen?.contains(held);
    if (free && !card.contains(held)) card.focus({ preventScroll: true });
    onCard();
  };
  return look;
}

// js/tab/form.js
var TYPING_MS = 300;
function render({ model, el }) {
  const view = Math.random().toString(36).slice(2);
  const removal = new AbortController();
  const { signal } = removal;
  const root = el.appendChild(document.createElement("div"));
  root.className = "dsw-panel dsw-form-root";
  const fields = new Fields(root);
  const keepingFocus = focusKeeper(root);
  let count = 0;
  let timer = 0;
  let awaited = "";
  let pressed = "";
  const send = (pick) => {
    clearTimeout(timer);
    if (!pick && (awaited || !fields.changed)) return;
    awaited = `${view}:${++count}`;
    model.send({ view, number: awaited, changes: fields.take(), ...pick && { pick } });
  };
  const press = (pick) => {
    if (!pick || pick === pressed) return;
    pressed = pick;
    send(pick);
    markPressed();
  };
  const markPressed = () => {
    for (const button of root.querySelectorAll("[data-pick]")) {
      button.ariaBusy = button.getAttribute("data-pick") === pressed ? "true" : null;
    }
  };
  const followCard = keepKeysWithCard(root, () => send('["painted"]'), signal);
  const draw = () => {
    const answered = awaited !== "" && model.get("seen") === awaited;
    const clicked = answered && pressed !== "";
    if (answered) {
      [awaited, pressed] = ["", ""];
      fields.acknowledge();
    }
    keepingFocus(() => {
      patch(root, model.get("tree"));
      fields.show();
    });
    markPressed();
    if (answered) send();
    if (clicked) {
      showOutcome(root);
      followCard();
    }
  };
  const onEdit = ({ target, type }) => {
    if (type === "input") fields.note(target);
    clearTimeout(timer);
    timer = setTimeout(send, type === "input" ? TYPING_MS : 0);
  };
  root.addEventListener("input", onEdit);
  root.addEventListener("change", onEdit);
  root.addEventListener("click", ({ target, detail }) => {
    if (detail > 1 || !(target instanceof Element)) return;
    const button = target.closest("[data-pick]");
    if (button?.hasAttribute("data-copy")) copy(button);
    else press(button?.getAttribute("data-pick"));
  });
  root.addEventListener("keydown", ({ target, key, isComposing }) => {
    if (key === "Enter" && !isComposing && target instanceof HTMLElement)
      press(target.dataset.enter);
  });
  const onShow = (event) => {
    const screen = root.querySelector("[data-card]") && root.closest(".dsw-screen");
    if (event instanceof CustomEvent && screen?.contains(
      /** @type {Node} */
      event.target
    ))
      press(JSON.stringify(["go_to", event.detail]));
  };
  document.addEventListener("dsw-show", onShow, { signal });
  const onMessage = ({ view: addressee, request, file }, buffers) => {
    if (addressee !== view) return;
    if (file) download(file, buffers);
    else el.dispatchEvent(new CustomEvent("dsw-request", { detail: request, bubbles: true }));
  };
  const listeners = { "change:tree": draw, "change:seen": draw, "msg:custom": onMessage };
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  draw();
  followCard();
  focusFirstBlank(root, signal);
  return () => {
    clearTimeout(timer);
    removal.abort();
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
  };
}
function copy(button) {
  if (button.previousSibling) getSelection()?.selectAllChildren(button.previousSibling);
  navigator.clipboard?.writeText(button.getAttribute("data-copy") ?? "").then(() => {
    button.textContent = "Copied";
  });
}
function showOutcome(root) {
  const field = root.querySelector('[aria-invalid="true"]');
  if (field instanceof HTMLElement) field.focus();
  const shown = ".dsw-mistake:not(:empty), .dsw-outcome:not(:empty)";
  root.querySelector(shown)?.scrollIntoView({ block: "nearest" });
}
var form_default = { render };
export {
  form_default as default
};
