import { h } from "./dom.js";

/** Asks for the worker's name. */
export class NameForm {
  input = h("input", { type: "text", autocomplete: "username", maxlength: "100", dir: "auto" });
  element = h(
    "form",
    { class: "dswc-welcome", hidden: "" },
    h("label", {}, h("strong", {}, "Your name"), this.input),
    h("button", { type: "submit", class: "dswc-start" }, "Start"),
    h("p", { class: "dswc-muted" }, "Your answers are saved under it. Use the same one each time."),
  );

  /** @param {(name: string) => void} setName */
  constructor(setName) {
    const submit = (/** @type {Event} */ event) => {
      event.preventDefault();
      if (this.input.value.trim()) setName(this.input.value);
    };
    this.element.addEventListener("submit", submit);
    // The notebook cancels Enter, so the form would not be sent.
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) submit(event);
    });
  }
}
