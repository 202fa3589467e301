import { h } from "./dom.js";

/** Asks for the worker's name. */
export class Welcome {
  input = h("input", { type: "text", autocomplete: "username", maxlength: "100", dir: "auto" });
  element = h(
    "form",
    { class: "dswc-welcome", hidden: "" },
    h("label", {}, h("strong", {}, "Your name"), this.input),
    h("button", { type: "submit", class: "dswc-start" }, "Start"),
    h("p", { class: "dswc-muted" }, "Your answers are saved under it. Use the same one each time."),
  );

  /** @param {(name: string) => void} introduce */
  constructor(introduce) {
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.input.value.trim()) introduce(this.input.value);
    });
  }
}
