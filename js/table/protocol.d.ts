// The messages between the table and its controller, `ds_widget/_views/table/protocol.py`. They travel
// as the card's do, and an item goes by its `key`. The controller keeps the query, the page and the
// selection, so the browser only ever holds the rows that it shows.

import type { Message as CardMessage, Setup as CardSetup, Question } from "../card/protocol";
import type { Value as Answer } from "../kinds/kind";

/** An option's id, some words, or the two ends of a range. */
export type Value = string | [number | null, number | null];

export interface Query {
  search: string;
  /** By the filter's id. */
  filters: Record<string, Value>;
  /** A column's id, or null for the project's order. */
  sort: string | null;
  descending: boolean;
}

export interface Filter {
  id: string;
  title: string;
  control: "choice" | "words" | "range";
  options: [id: string, title: string, group: string][];
}

export interface Column {
  id: string;
  title: string;
  /** One without a role can be sorted by, but is not shown. */
  role: string | null;
}

/** What changes seldom. An answer names the `id` of the setup that was on screen. */
export interface Setup {
  id: string;
  worker: string | null;
  /** Those who can be assigned items. */
  workers: string[];
  questions: Question[];
  /** The names of those whose answers point into one item. */
  oneByOne: string[];
  columns: Column[];
  filters: Filter[];
  pictures: boolean;
  /** The names of the columns that the project hides, and this table with it. */
  hidden: string[];
  advice: CardSetup["advice"];
}

/**
 * A piece of a cell. Its `style` is "match", "muted", "badge", "status" and which one, or "answer"
 * or "name" with any of "differs", "informed", "excluded" and "noted".
 */
export interface Span {
  text: string;
  style?: string;
  title?: string;
}

export interface Row {
  key: number;
  /** One for each column that has a role. */
  cells: Span[][];
  /** Names the item's picture, if it has one, and changes with it. */
  picture: string | null;
  selected: boolean;
  /** False once the item has changed so that the query would not find it. */
  matches: boolean;
}

export interface Page {
  rows: Row[];
  start: number;
  size: number;
  total: number;
  /** Whether asking again would list other items, or in another order. */
  stale: boolean;
}

/** How many items are selected, and how many of those are in the list, removed, and so on. */
export interface Selected {
  version: number;
  count: number;
  listed: number;
  removed: number;
  erased: number;
  first: number;
  gold: number;
}

/** A cell as text to edit. An item that is no row has one, with no column. */
export interface Field {
  column: string | null;
  text: string;
}

/** A cell's new text. It is saved only while the cell holds what it `was`. */
export type Change = Field & { was: string };

export interface State {
  /** Null if it is as before. */
  setup: Setup | null;
  query: Query;
  page: Page;
  selection: Selected;
  /** The number of the latest action that can be undone. */
  undo: number | null;
  /** The widget to show in the table's place. */
  card: string | null;
}

/** For each question, an answer, or null to leave it out. */
type Answers = (Answer | null)[];

/** Something to do to the selection. `name` is for a table that has no worker yet. */
export type Action =
  | { op: "label"; setup: string; choices: Answers; name?: string }
  | { op: "gold"; setup: string; choices: Answers }
  | { op: "cleargold"; questions: string[] }
  | { op: "card"; name?: string }
  | { op: "prioritize"; first: boolean }
  | { op: "assign"; names: string[] }
  | { op: "relabel" | "remove" | "restore" }
  | { op: "erase"; count: number };

export type Command =
  | { op: "open" | "relist" | "back" }
  | { op: "find"; query: Query }
  | { op: "turn"; start: number }
  | { op: "select"; first: number; last: number; on: boolean }
  | { op: "selectall"; on: boolean }
  | { op: "undo"; target: number }
  | { op: "edit"; key: number; changes: Change[] }
  | (Action & { seen: number });

export type Read = { op: "thumbnail" | "detail" | "fields"; key: number } | { op: "download" };

export type Message = Omit<CardMessage, "state"> & { state?: State };
