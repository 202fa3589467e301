// What passes between the card and `ds_widget/_jupyter/card/`. No item id, class or worker travels as
// itself, since JavaScript rounds large integers: items go by key, and classes by position.

/** A piece of an item. `name` is its column, in a row. */
export type Part = { name?: string } & (
  | { kind: "text" | "problem"; text: string }
  | { kind: "html"; html: string }
  | { kind: "image" | "audio" | "video"; url?: string }
  | { kind: "rendered" }
);

export interface Answer {
  worker: string;
  label: string;
  reliability: string;
  model: boolean;
  note: string | null;
}

export interface Item {
  key: number;
  parts: Part[];
  /** Others' answers and the model's view, where the card shows them. */
  answers?: Answer[];
  verdict?: string;
  /** In a list: a line of the item, and how it stands. */
  summary?: string;
  standing?: string;
  /** The class that the item has now from this worker, or as gold. */
  given?: string | null;
  note?: string | null;
}

export interface Class {
  name: string;
  description: string;
  key: string | null;
}

/** What changes seldom. A request names the `edition` that was on screen when it was made. */
export interface Setup {
  edition: number;
  /** Grows when the card passes to another worker. */
  sitting: number;
  review: boolean;
  worker: string | null;
  mayRename: boolean;
  classes: Class[];
  guidelines: string;
  inMemory: boolean;
}

export interface State {
  version: number;
  /** Whether this state stands alone. Otherwise it leaves out what the one before it held. */
  whole: boolean;
  setup?: Setup;
  queue: number[];
  items: Item[];
  /** The item on screen, if it has been answered somewhere else. */
  stale: number | null;
  progress: { text: string; share: number };
  /** Why the queue is empty. */
  ending: { title: string; text: string };
  /** Whether the queue may change with no event in the project, as when a claim ends. */
  watchful: boolean;
  mayUndo: boolean;
}

export interface Request {
  op: string;
  [field: string]: unknown;
}

export interface Message {
  view?: string;
  /** Answers a request that is carried out in order, once. */
  seq?: number;
  /** Answers a request that only reads. */
  ask?: number;
  result?: unknown;
  error?: string;
  /** The store failed: the request is still to be done. */
  retry?: boolean;
  state?: State;
  /** Why the project cannot be followed just now. */
  problem?: string;
  notice?: string;
}

export interface Page {
  items: Item[];
  start: number;
  size: number;
  total: number;
}

/** What the card needs from its surroundings. */
export interface Host {
  /** Throws if nobody is at the other end. */
  send(message: Request): void;
  /** Shows another widget inside `parent`, and resolves to what removes it. */
  mount(id: string, parent: HTMLElement): Promise<() => void>;
  /** Gives the keyboard back. */
  leave(card: HTMLElement): void;
  /** Stops the surroundings' own shortcuts while `element` has the focus. */
  shield(element: Element): void;
}
