import assert from "node:assert/strict";
import { test } from "node:test";
import { Form } from "../../js/card/form.js";
import { SpanText, withSpan } from "../../js/kinds/spans/text.js";
import { question } from "./questions.mjs";

const wordsOf = (text) => new SpanText(text).words.map(({ start, end }) => text.slice(start, end));

test("a word keeps its accents, an emoji stays whole, and Chinese goes by characters", () => {
  assert.deepEqual(wordsOf("Zoe\u0308's 👩🏽‍🔬🇳🇴,\r\n北京 नमस्ते"), [
    ...["Zoe\u0308", "'", "s", "👩🏽‍🔬", "🇳🇴", ","],
    ...["北", "京", "नमस्ते"],
  ]);
});

test("a new span takes the place of those that it overlaps", () => {
  const spans = [
    [0, 3, 0],
    [4, 7, 0],
    [7, 9, 1],
  ];
  assert.deepEqual(withSpan(spans, [2, 7, 2]), [
    [2, 7, 2],
    [7, 9, 1],
  ]);
});

test("a draft of spans follows its classes, and is dropped when its text is edited", () => {
  const on = (signature) => ({ label: { column: null, signature } });
  const { draft } = new Form([question("ab", "spans")], undefined, null, on("x")).change(0, [
    [0, 3, 1],
  ]);
  const shown = (signature) => new Form([question("b", "spans")], undefined, draft, on(signature));
  assert.deepEqual([shown("x").choices, shown("y").choices], [[[[0, 3, 0]]], [null]]);
});
