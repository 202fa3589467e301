// The messages between the card and its controller, `ds_widget/_views/card/protocol.py`. No item id, class
// or worker travels as itself, since JavaScript rounds large integers: an item goes by its `key`,
// which is its position in the project or, on a colleague's page, a disguise of that; and a class
// by its position in the setup.

import type { Value } from "../kinds/kind";

/** A piece of an item. `name` is its column, in a row. */
export type Part = { name?: string } & (
  | { kind: "text" | "problem"; text: string }
  | { kind: "html"; html: string }
  | { kind: "image" | "audio" | "video"; url?: string }
  | { kind: "rendered" }
);

/** One worker's answer, as review shows it. */
export interface Answer {
  /** Only on a card with several questions. */
  question?: string;
  worker: string;
  label: string;
  /** The answer itself, where it points into the item and so can be drawn there. */
  value?: Value;
  reliability: string;
  model: boolean;
  note: string | null;
}

export interface Item {
  key: number;
  parts: Part[];
  /** Changes whenever what is shown of the item does. An answer names the one on screen. */
  edition?: string;
  /** By question, the cell that its answers point into. That part holds the text as it is stored. */
  marked?: Record<string, { column: string | null; signature: string }>;
  /** Others' answers and what the model makes of them, where the card shows these. */
  answers?: Answer[];
  explanation?: string;
  /** Only for an item from the list: a line of its content, and what was done with it. */
  summary?: string;
  status?: string;
  /** For each question, the answer that the item has now from this worker, or as gold. */
  given?: (Value | null)[];
  note?: string;
  /** Says that the item was settled after this answer. */
  settled?: string;
}

export interface Class {
  name: string;
  description: string;
  /** One character, or a step's number. */
  key: string | null;
  /** The names that have been renamed to this class, or merged into it. */
  formerly?: string[];
}

export interface Question {
  name: string;
  /** Only js/kinds/registry.js reads it. */
  kind: string;
  classes: Class[];
  /** All else that the kind was declared with. */
  settings: Record<string, unknown>;
  /** What the kind calls its classes, as a heading, and one of them. */
  title: string;
  noun: string;
  /** Whether every answer is just one of the classes. */
  oneClass: boolean;
  /** Whether their order means something. */
  ordered: boolean;
}

/** A question in review's picker. */
export interface Tab {
  name: string;
  waiting: number;
  open: boolean;
}

/** What changes seldom. A request names the `id` of the setup that was on screen. */
export interface Setup {
  id: string;
  review: boolean;
  /** The blind card of an audit. Like review, it has no worker and takes no notes. */
  audit: boolean;
  worker: string | null;
  mayRename: boolean;
  /** Those that the card asks. Review asks one at a time. */
  questions: Question[];
  guidelines: string;
  /** The columns that may be shown, or null if the items are no rows. */
  columns: string[] | null;
  /** Whether the card was opened on some items only. */
  selection: boolean;
  inMemory: boolean;
  /** Names this worker at this project, for the drafts and changes that the browser keeps. */
  draftsName: string;
  /** The sentences that depend on the host. */
  advice: Record<"no_guidelines" | "escape" | "backend" | "resume", string>;
}

export interface Ending {
  title: string;
  lines: string[];
  /** The text of a button that sends "more". */
  offer: string | null;
  /** Or the question that this button goes to. */
  question?: number | null;
  /** Places that the host can show, each with its button's text. */
  onward?: [place: string, text: string][];
}

export interface Queue {
  keys: number[];
  /** Empty until the card has a worker. Review counts `settled`, and labelling `answered`. */
  progress: Partial<Record<"answered" | "settled" | "skipped" | "remaining", number>>;
  /** Why there are no keys. */
  ending: Ending | null;
  /** The item on screen, if it has been answered or taken somewhere else, or removed. */
  answeredElsewhere: number | null;
  mayUndo: boolean;
  /** Whether the queue may change with no event in the project, as when a claim ends. */
  poll: boolean;
  /** Review's questions. */
  tabs: Tab[];
}

export interface State {
  version: number;
  /** A state with a setup is complete. One without leaves out the items that were sent before. */
  setup: Setup | null;
  queue: Queue;
  items: Item[];
  /** Changes when any item is edited or removed. */
  contents: string;
  /** Whether `answeredElsewhere` was removed. */
  removed: boolean;
}

/** The number of the project's last event, and the controller's time in seconds. */
export type Moment = [event: number, time: number];

/** The result of a change that the worker must be told of. `offer` names a button for "settle". */
export interface Outcome {
  notice: string;
  offer: string | null;
}

/** A request that is carried out once, in order. */
export type Command =
  | { op: "open" | "refresh" | "more" }
  /** With `draft`, the item may be one that only an earlier page was sent. */
  | { op: "get"; key: number; draft?: boolean }
  | { op: "name"; name: string }
  | { op: "pick"; question: number }
  | { op: "list"; start: number }
  /** `choices` has a value for each question of the setup. */
  | { op: "answer"; key: number; note: string; choices: Value[]; seconds: number }
  | { op: "skip" | "note" | "settle"; key: number; note: string }
  | { op: "undo"; target: number | null };

/** What was on screen when a command was given. */
export interface Context {
  setup: string | null;
  showing: number | null;
  /** Whether the card was out of sight. It then claims no item. */
  away: boolean;
  edition?: string;
  /** When its key was pressed. */
  given?: Moment;
  /** The view and the number that it was first sent with, if a closed page left it unsaved. */
  origin?: [string, number];
}

/** Keeps the commands that have had no reply where they outlive the page. */
export interface Outbox {
  /** The `draftsName` of the setup on screen. */
  owner: string;
  left(): (Command & Context)[];
  put(command: Request): void;
  drop(command: Request): void;
  /** Whether the browser has taken every one of them. */
  readonly safe: boolean;
}

/** A request that changes nothing, and so does not wait in line. */
export type Read =
  | { op: "media"; key: number; column: string | null; start: number; thumbnail?: boolean }
  | { op: "render"; key: number; keep: number[] };

/**
 * A request as it is sent. `view` names the page, since each page counts from 1. A controller that
 * does not know the page starts at `oldest`, the first command that has had no reply. A command
 * has `waited` at least so many seconds in this page.
 */
export type Request = { view: string; oldest?: number; waited?: number } & (
  | { seq: number }
  | { read: number }
);

/** From the controller: a reply, a state, a problem or a notice. */
export interface Message {
  view?: string;
  /** The command, or the read, that this replies to. */
  seq?: number;
  read?: number;
  result?: unknown;
  error?: string;
  /** The store failed: the request is still to be done. */
  retry?: boolean;
  state?: State;
  /** With each state, and each reply to a command. */
  clock?: Moment;
  /** Why the project cannot be followed just now. */
  problem?: string;
  notice?: string;
}

/** A page of the list. */
export interface Page {
  items: Item[];
  start: number;
  size: number;
  total: number;
}

/** What the card needs from its surroundings. The hosts are in js/hosts. */
export interface Host {
  /** Throws if nobody is at the other end. */
  send(message: Request): void;
  /** With one, the card takes answers while the link is down. */
  outbox?: Outbox;
  /** Shows another widget inside `parent`, and resolves to what removes it. */
  mount(id: string, parent: HTMLElement): Promise<() => void>;
  /** Gives the keyboard back. */
  leave(card: HTMLElement): void;
  /** Stops the surroundings' own shortcuts while `element` has the focus. */
  suppressShortcuts(element: Element): void;
}
