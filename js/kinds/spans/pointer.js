/** @import { SpanSelection } from "./selection.js" */
/** @import { SpanSheet } from "./sheet.js" */
/** @import { Stretch } from "./text.js" */
import { pieceAfter } from "./text.js";

const DRAG_PX = { mouse: 4, other: 10 }; // a press that moves less is a click or a tap

/**
 * Select with a mouse, a pen or a finger. A drag marks what it covers. A click selects a word or a
 * span, and a second one on selected words marks them. A tap elsewhere extends the selection.
 * @param {SpanSheet} sheet
 * @param {SpanSelection} selection
 * @param {{changed: () => void, mark: () => void}} actions
 */
export function followPointer(sheet, selection, { changed, mark }) {
  const { element, source } = sheet;
  /** @type {{x: number, y: number, letter: Stretch, onSpan: boolean, dragging: boolean} | null} */
  let press = null;
  /**
   * @param {Stretch} letter
   * @param {PointerEvent} event
   */
  const snapped = (letter, { altKey, ctrlKey, metaKey }) =>
    altKey || ctrlKey || metaKey ? letter : (pieceAfter(source.words, letter.start) ?? letter);

  element.addEventListener("pointerdown", (event) => {
    const { clientX: x, clientY: y, target } = event;
    // A click on a class's name is meant for the span that it follows.
    const span = target instanceof Element && target.closest(".dswc-span");
    const place = span ? [...element.querySelectorAll(".dswc-span")].indexOf(span) : -1;
    let letter = event.button === 0 && event.isPrimary ? sheet.letterAt(x, y) : undefined;
    if (letter && span) {
      const { start, end } = source.stretchOf(selection.spans[place]);
      if (letter.start >= end || letter.end <= start) {
        letter = source.letters.findLast((each) => each.start < end);
      }
    }
    press = letter ? { x, y, letter, onSpan: Boolean(span), dragging: false } : null;
    // The pressed node is replaced with each change of the selection.
    if (press) element.setPointerCapture(event.pointerId);
  });

  element.addEventListener("pointermove", (event) => {
    if (!press) return;
    const { clientX: x, clientY: y, pointerType } = event;
    const least = pointerType === "mouse" ? DRAG_PX.mouse : DRAG_PX.other;
    press.dragging ||= Math.hypot(x - press.x, y - press.y) > least;
    const letter = press.dragging && sheet.letterAt(x, y);
    if (!letter) return;
    selection.set(snapped(press.letter, event), snapped(letter, event));
    changed();
    if (y < sheet.window.top || y > sheet.window.bottom) sheet.reveal(letter);
  });

  element.addEventListener("pointerup", (event) => {
    if (!press) return;
    const [{ letter, onSpan, dragging }, { stretch, span }] = [press, selection];
    press = null;
    const inside = stretch && stretch.start <= letter.start && letter.end <= stretch.end;
    const extending = event.shiftKey || (event.pointerType !== "mouse" && !span && !onSpan);
    if (dragging || (inside && !span)) mark();
    else if (inside) selection.clear();
    else if (stretch && extending) selection.extendTo(snapped(letter, event));
    else selection.pick(onSpan ? letter : snapped(letter, event));
    changed();
  });

  // The browser has taken the gesture for scrolling.
  element.addEventListener("pointercancel", () => {
    if (press?.dragging) selection.clear();
    press = null;
    changed();
  });
}
