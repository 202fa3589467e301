import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { CardSession } from "../../js/card/session.js";
import { question } from "./questions.mjs";

const item = (key, more) => ({ key, parts: [], ...more });
/** Pick a class. The second question, where there is one, has tags. */
function choose(session, position) {
  const { form } = session;
  session.fill(form.at ? form.change(1, [position]) : form.answer(0, position), 1);
}
const SEVERAL = { questions: [question("abc"), question("xy", "tags", "second")] };
const EARLIER = item(9, { status: "a", given: [0] });
const BOTH = item(9, { status: "a · x", given: [0, [0]] });

beforeEach((t) => t.mock.timers.enable({ apis: ["Date"] }));

/** A session on items 0, 1 and 2, with the controller's part played by the test. */
function open(usual = {}) {
  const sent = [];
  const session = new CardSession({ send: (message) => sent.push(message) });
  const tell = (queue = {}, setup = {}) => {
    const keys = queue.keys ?? [0, 1, 2];
    const state = {
      setup: {
        id: JSON.stringify(setup),
        worker: "ann",
        draftsName: "ann",
        questions: [question("abc")],
        ...usual,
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
  return { session, tell, reply, changes, sent };
}

test("a note waits with its item while the worker looks at an earlier answer", () => {
  const { session, changes } = open();
  session.note = "unsure";
  session.revisit(EARLIER);
  assert.equal(session.note, "");
  session.skip();
  assert.ok(session.noteUnsent);
  choose(session, 0);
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
  choose(session, 0);
  session.note = "second";
  session.undo();
  reply({});
  assert.equal(session.note, "first");
  choose(session, 1);
  assert.equal(session.note, "second");
});

test("the note of a refused answer is there when its item comes again", () => {
  const { session, tell, reply } = open();
  session.note = "long";
  choose(session, 0);
  reply({ error: "Too long." });
  tell({ keys: [1, 0] });
  choose(session, 0);
  assert.deepEqual([session.current.key, session.note, session.notices.refused], [0, "long", 1]);
});

test("a new card starts at the item that a note was left on, or shows the note", (t) => {
  const stored = { "ds-widget note ann 2": "kept", "ds-widget note ann 7": "stray" };
  const methods = {
    getItem: (name) => stored[name] ?? null,
    removeItem: (name) => delete stored[name],
  };
  globalThis.localStorage = Object.setPrototypeOf(stored, methods);
  t.after(() => delete globalThis.localStorage);
  const { session, reply, sent } = open();
  assert.deepEqual([session.current.key, session.note], [2, "kept"]);
  assert.deepEqual([sent[0].op, sent[0].key], ["get", 7]);
  reply({ error: "It has been removed." });
  assert.match(session.notices.texts.join(), /stray/);
  assert.equal(open().session.notices.texts.length, 0);
});

test("an undo and what it takes back count for nothing, and a skip is no answer", () => {
  const { session } = open();
  choose(session, 0);
  session.skip();
  choose(session, 1);
  session.undo();
  assert.equal(session.unsavedInWords, "1 answer and 1 skip");
  assert.deepEqual(session.ahead, { answered: 1, skipped: 1 });
});

test("a key is dated by the controller's clock, whatever the device's says", (t) => {
  const { session, sent } = open();
  t.mock.timers.setTime(9e12);
  session.receive({ clock: [7, 1000] }, []);
  t.mock.timers.tick(60_000);
  choose(session, 0);
  t.mock.timers.setTime(0);
  choose(session, 0);
  const dates = sent.map(({ given }) => [given[0], Math.round(given[1])].join());
  assert.deepEqual(dates, ["7,1060", "7,1000"]);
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
    [{ keys: [1] }, { worker: "bob", draftsName: "bob" }, true],
    [{}, { questions: [question("bc")] }, true],
    [{}, { questions: [question("xbcd")] }, false],
    [{}, { questions: [question("bac")] }, true],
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
  choose(session, 0);
  reply({ result: { item: EARLIER, note: "" } });
  tell({ answeredElsewhere: 9 });
  choose(session, 1);
  assert.deepEqual(changes(), [["answer", 9, ""]]);
});

test("no answer is saved under the old name while a new one is on its way", () => {
  const { session, changes } = open();
  session.setName("bob");
  choose(session, 0);
  assert.deepEqual(changes(), []);
});

test("notices show together, and a quick answer does not wipe them away unread", (t) => {
  const { session, tell } = open();
  tell({}, { questions: [question("abcd")], guidelines: "New" });
  choose(session, 0);
  assert.match(session.notices.texts.join(), /classes have changed.*guidelines have changed/);
  t.mock.timers.tick(5000);
  choose(session, 0);
  assert.equal(session.notices.texts.length, 0);
});

test("a half-answered item sends nothing, and waits while an earlier answer is open", () => {
  const { session, sent } = open(SEVERAL);
  choose(session, 2);
  choose(session, 1);
  session.revisit(EARLIER);
  assert.deepEqual(session.form.choices, [0, null]);
  session.skip();
  assert.deepEqual(sent, []);
  session.fill(session.form.confirm(1), 1);
  assert.deepEqual([sent[0].key, sent[0].choices], [0, [2, [1]]]);
});

test("undo takes back the keys on this item before it touches the item before", () => {
  const { session, sent } = open(SEVERAL);
  choose(session, 0);
  session.fill(session.form.confirm(1), 1);
  choose(session, 1);
  session.undo();
  assert.deepEqual([session.current.key, session.form.at, sent.length], [1, 0, 1]);
  session.undo();
  assert.deepEqual([session.current.key, session.form.choices], [0, [null, null]]);
});

test("undoing a skip gives back what was chosen before it", () => {
  const { session, reply } = open(SEVERAL);
  choose(session, 1);
  session.skip();
  reply({});
  session.undo();
  assert.deepEqual([session.current.key, session.form.choices], [0, [1, null]]);
});

test("a half-answered item stays when it is answered elsewhere, or its answer is refused", () => {
  const { session, tell, reply } = open(SEVERAL);
  choose(session, 1);
  tell({ keys: [1, 2], answeredElsewhere: 0 });
  session.fill(session.form.confirm(1), 1);
  reply({ error: "No." });
  tell({ keys: [1, 0] });
  session.skip();
  assert.deepEqual([session.current.key, session.form.choices], [0, [1, null]]);
});

test("a change to an earlier answer that is left unfinished is kept, with a notice", () => {
  const { session, changes } = open(SEVERAL);
  session.revisit(BOTH);
  choose(session, 2);
  session.revisit(item(8, { status: "b" }));
  assert.match(session.notices.texts.join(), /not saved/);
  session.revisit(BOTH);
  assert.deepEqual([session.form.choices[0], changes()], [2, []]);
});
