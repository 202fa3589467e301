// What the browser knows of a kind of question. Each kind is one file here, listed in registry.js,
// and nothing outside this folder asks which kind it has.

import type { Keymap } from "../card/keys.js";
import type { Item, Part, Question } from "../card/protocol";

/** One answer, as the kind's `check` in Python takes it. Each class stands as its position. */
export type Value = number | string | boolean | Value[];

/** Some keys, as they are printed, and what they do. */
export type HelpLine = [keys: string[], meaning: string];

export interface Kind<Own extends Value = Value> {
  picker(actions: Actions): Picker;
  /** Renumber a value's classes. Where two become one, the result is still a valid value. */
  mapClasses(value: Own, renumber: (position: number) => number): Own;
  describe(value: Own, question: Question): string;
  /**
   * For a kind whose answer is built up and then confirmed: what Enter answers when nothing is
   * chosen. Its picker has a button that confirms.
   */
  blank?: Own;
  /** Whether an answer is much work. An undo then gives it back to be mended. */
  laborious?: boolean;
  /** Keys beyond those of the classes. */
  help?: HelpLine[];
}

/** What a picker may ask for. `answer` and `change` return whether it was taken. */
export interface Actions {
  /** Answer the question, and go on. */
  answer(value: Value): boolean;
  /** Change what is chosen, and stay. Null leaves the question open. */
  change(value: Value | null): boolean;
  /** Answer with what is chosen. */
  confirm(): void;
  /** Say why a key did nothing. */
  remark(text: string): void;
  /** The focus has come into the picker. */
  enter(): void;
  /** Take the focus back from it. */
  leave(): void;
}

/** Asks one question. It holds no answer of its own: `show` says what is chosen. */
export interface Picker {
  element: HTMLElement;
  /** Which keys are the classes', and which are left for the card's tools. */
  keymap: Keymap;
  /** Called first, and whenever the classes change. `named` says that it is one of several. */
  setQuestion(question: Question, named: boolean): void;
  show(value: Value | null): void;
  /** Return what a key does here, if anything. The caller decides whether to do it. */
  onKey(event: KeyboardEvent): (() => void) | undefined;
  /** The keys that go on working while they are held down. */
  repeats?: string[];
  /** Handle a key in a text field of its own. Returns whether it was used up. */
  onFieldKey?(event: KeyboardEvent): boolean;
  /** Start typing a class's name. */
  find?(): void;
  /** Whether something has been begun that is no value yet. */
  readonly typing?: boolean;
  /** Drop that. */
  clear?(): void;
  /** Whether the last key ended an entry that people end with Enter out of habit. */
  readonly justEnded?: boolean;
  place?: Layout["place"];
}

/** Lets a kind arrange the item, or draw some of it. */
export interface Layout {
  /** The item is drawn again when this changes. */
  name: string;
  /**
   * Called for each part in turn, with the emptied element that holds the item. Return the element
   * in which the card should draw the part, null after drawing it yourself, or nothing.
   */
  place(part: Part, item: Item, content: HTMLElement): HTMLElement | null | undefined;
}
