/** @import { Question } from "../card/protocol" */
/** @import { Kind } from "./kind" */
import { classes } from "./classes.js";
import { pair } from "./pair.js";
import { plain } from "./plain.js";
import { scale } from "./scale.js";
import { spans } from "./spans.js";
import { tags } from "./tags.js";

/** @type {Map<string, Kind>} By the kind's `name` in Python. */
const KINDS = new Map(Object.entries({ classes, pair, scale, spans, tags }));

/** Return what asks a question. A kind with no file of its own gets a plain picker. */
export function kindOf(/** @type {Question} */ question) {
  return KINDS.get(question.kind) ?? (question.oneClass ? classes : plain);
}
