/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Control */

/** A form's values. The kernel's show, but for those that the user has changed since. */
export class Fields {
  /** @type {Map<string, string>} As JSON, by field. */
  #unsent = new Map();
  /** @type {Map<string, string>} */
  #sent = new Map();
  #root;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
  }

  get changed() {
    return this.#unsent.size > 0;
  }

  /** Keep the value of a control that the user has edited. */
  note(/** @type {EventTarget | null} */ target) {
    const control = /** @type {Control} */ (target);
    const { field } = control.dataset;
    if (field === undefined) return;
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
      const control = /** @type {Control} */ (element);
      const { field = "", value: kernels = "" } = control.dataset;
      const own = this.#unsent.get(field) ?? this.#sent.get(field);
      // The kernel never sends a secret back, so the field empties once it has been left.
      if (control.type === "password" && control === document.activeElement) continue;
      const value = own === undefined ? kernels : isText(control) ? JSON.parse(own) : own;
      if (control instanceof HTMLInputElement && !isText(control)) {
        control.checked = value === (control.type === "radio" ? control.value : "true");
      } else if (control.value !== value) control.value = value;
    }
  }
}

function isText(/** @type {Control} */ control) {
  return ["text", "textarea", "password"].includes(control.type);
}
