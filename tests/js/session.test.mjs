import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { CardSession } from "../../js/card/session.js";

const item = (key, more) => ({ key, parts: [], ...more });
const classesOf = (names) => [...names].map((name, i) => ({ name, key: `${i + 1}` }));
const EARLIER = item(9, { status: "a", given: "a" });

beforeEach((t) => t.mock.timers.enable({ apis: ["Date"] }));

/** A session on items 0, 1 and 2, with the controller's part played by the test. */
function open() {
  const sent = [];
  const session = new CardSession({ send: (message) => sent.push(message) });
  const tell = (queue = {}, setup = {}) => {
    const keys = queue.keys ?? [0, 1, 2];
    const state = {
      setup: {
        id: JSON.stringify(setup),
        worker: "ann",
        draftsName: "ann",
        classes: classesOf("abc"),
        ...setup,
      },
      queue: { keys, answeredElsewhere: null, mayUndo: true, ...queue },
      items: keys.map((key) => item(key)),
    };
    session.receive({ state }, []);
  };
  const reply = (fields) => {
    const [{ message }] = session.link.pending.values();
    session.receive({ view: message.view, seq: message.seq, ...fields }, []);
  };
  const changes = () => sent.filter((m) => "note" in m).map((m) => [m.op, m.key, m.note]);
  tell();
  return { session, tell, reply, changes };
}

test("a note waits with its item while the worker looks at an earlier answer", () => {
  const { session, changes } = open();
  session.note = "unsure";
  session.revisit(EARLIER);
  assert.equal(session.note, "");
  session.skip();
  assert.ok(session.noteUnsent);
  session.answer(0, 1);
  assert.deepEqual(changes(), [["answer", 0, "unsure"]]);
});

test("a note on an earlier answer is saved once, however the worker leaves", () => {
  for (const leave of ["skip", "revisit", "saveNote"]) {
    const { session, changes } = open();
    session.revisit(EARLIER);
    session.note = "second thoughts";
    session[leave](item(8, { status: "b" }));
    session.saveNote();
    assert.deepEqual(changes(), [["note", 9, "second thoughts"]]);
  }
});

test("undo gives back the note of the answer, and keeps the note of the next item", () => {
  const { session, reply } = open();
  session.note = "first";
  session.answer(0, 1);
  session.note = "second";
  session.undo();
  reply({});
  assert.equal(session.note, "first");
  session.answer(1, 1);
  assert.equal(session.note, "second");
});

test("the note of a refused answer is there when its item comes again", () => {
  const { session, tell, reply } = open();
  session.note = "long";
  session.answer(0, 1);
  reply({ error: "Too long." });
  tell({ keys: [1, 0] });
  session.answer(0, 1);
  assert.deepEqual([session.current.key, session.note, session.refused], [0, "long", 1]);
});

test("a new card starts at the item that a note was left on, or shows the note", (t) => {
  const stored = { "ds-widget note ann 2": "kept", "ds-widget note ann 7": "stray" };
  const methods = {
    getItem: (name) => stored[name] ?? null,
    removeItem: (name) => delete stored[name],
  };
  globalThis.sessionStorage = Object.setPrototypeOf(stored, methods);
  t.after(() => delete globalThis.sessionStorage);
  const { session } = open();
  assert.deepEqual([session.current.key, session.note], [2, "kept"]);
  assert.match([...session.notices.keys()].join(), /stray/);
  assert.equal(open().session.notices.size, 0);
});

test("an item that was answered elsewhere goes, unless a note is being written on it", () => {
  const { session, tell } = open();
  tell({ keys: [1, 2], answeredElsewhere: 0 });
  session.note = "half a";
  tell({ keys: [2], answeredElsewhere: 1 });
  assert.deepEqual([session.current.key, session.note], [1, "half a"]);
});

test("keys count again a moment after the item or their meaning changed unasked", (t) => {
  const changes = [
    [{ keys: [1], answeredElsewhere: 0 }, {}, true],
    [{ keys: [1] }, { worker: "bob" }, true],
    [{}, { classes: classesOf("bc") }, true],
    [{}, { classes: classesOf("xbcd") }, false],
    [{ keys: [2, 1] }, {}, false],
  ];
  for (const [queue, setup, surprising] of changes) {
    const { session, tell } = open();
    tell(queue, setup);
    assert.equal(session.shifting, surprising);
    t.mock.timers.tick(500);
    assert.ok(!session.shifting);
  }
});

test("no answer is taken until an undo that only the controller knows has shown its item", () => {
  const { session, tell, reply, changes } = open();
  session.undo();
  session.answer(0, 1);
  reply({ result: { item: EARLIER, note: "" } });
  tell({ answeredElsewhere: 9 });
  session.answer(1, 1);
  assert.deepEqual(changes(), [["answer", 9, ""]]);
});

test("no answer is saved under the old name while a new one is on its way", () => {
  const { session, changes } = open();
  session.setName("bob");
  session.answer(0, 1);
  assert.deepEqual(changes(), []);
});

test("notices show together, and a quick answer does not wipe them away unread", (t) => {
  const { session, tell } = open();
  tell({}, { classes: classesOf("abcd"), guidelines: "New" });
  session.answer(0, 1);
  assert.match([...session.notices.keys()].join(), /classes have changed.*guidelines have changed/);
  t.mock.timers.tick(5000);
  session.answer(0, 1);
  assert.equal(session.notices.size, 0);
});
