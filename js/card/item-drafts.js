/** @import { Item, Setup } from "./protocol" */
import { Drafts } from "./drafts.js";
import { Form } from "./form.js";

/** One worker's unsent notes and choices, by item. */
export class ItemDrafts {
  notes = new Drafts("note");
  forms = new Drafts("form");
  /** @type {Setup["questions"]} */
  #questions = [];

  /** The items that have a draft in the browser's storage. */
  get stored() {
    return [...new Set([...this.notes.stored(), ...this.forms.stored()])];
  }

  follow(/** @type {Setup} */ { draftsName, questions }) {
    this.notes.owner = draftsName;
    this.forms.owner = draftsName;
    this.#questions = questions;
  }

  /** @param {Pick<Item, "key" | "given" | "marked"> | null} item */
  formOf(item) {
    return new Form(this.#questions, item?.given, item && this.forms.get(item.key), item?.marked);
  }

  /** Whether anything has been typed or chosen on an item. */
  begun(/** @type {number} */ key) {
    return Boolean(this.notes.get(key)?.trim()) || this.formOf({ key }).touched;
  }

  /**
   * @param {number} key
   * @param {string | null} note
   * @param {string | null} form
   */
  set(key, note, form) {
    this.notes.set(key, note);
    this.forms.set(key, form);
  }
}
