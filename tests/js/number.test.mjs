import assert from "node:assert/strict";
import { test } from "node:test";
import { NumberEntry } from "../../js/card/number.js";

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => String(from + i));

/** Return the steps that typing chooses. "=" stands for Enter, and "<" for Backspace. */
function chosen(steps, typed) {
  const entry = new NumberEntry(() => {});
  entry.setClasses(steps.map((key) => ({ key })));
  const keys = [...typed].map((key) => ({ "=": "Enter", "<": "Backspace" })[key] ?? key);
  const positions = keys.flatMap((key) => (entry.takes(key) && entry.press(key)) ?? []);
  return positions.map((position) => steps[position] ?? "no step");
}

test("a number is chosen as soon as no other starts with it", () => {
  assert.deepEqual(chosen(range(0, 10), "7100" + "1="), ["7", "10", "0", "1"]);
  assert.deepEqual(chosen(range(-2, 2), "-220"), ["-2", "2", "0"]);
  assert.deepEqual(chosen(range(0, 100), "751005=10="), ["75", "100", "5", "10"]);
  assert.deepEqual(chosen(["1", "1.5", "2"], "1.51,52"), ["1.5", "1.5", "2"]);
});

test("a number that is no step chooses nothing, and Backspace takes back a key", () => {
  assert.deepEqual(chosen(range(0, 10), "17"), ["no step"]);
  assert.deepEqual(chosen(range(-2, 2), "-="), ["no step"]);
  assert.deepEqual(chosen(range(0, 10), "1<0"), ["0"]);
});
