import assert from "node:assert/strict";
import { test } from "node:test";
import { Link } from "../../js/card/link.js";

function connect() {
  const sent = [];
  const link = new Link({ send: (message) => sent.push(message) }, () => {});
  const reply = (fields, buffers = []) => link.receive({ view: sent[0].view, ...fields }, buffers);
  return { link, sent, reply, numbers: () => sent.map(({ seq }) => seq) };
}

test("a command is kept until its reply, which counts once", () => {
  const { link, reply } = connect();
  const results = [];
  const seq = link.command({ op: "refresh" }, ({ result }) => results.push(result));
  assert.equal(link.pending.size, 1);
  reply({ seq, result: "first" });
  reply({ seq, result: "again" });
  assert.deepEqual(results, ["first"]);
  assert.equal(link.pending.size, 0);
});

test("a reply to another page is ignored", () => {
  const { link, reply } = connect();
  reply({ seq: link.command({ op: "refresh" }), view: "another" });
  assert.equal(link.pending.size, 1);
});

test("a command that the store refused is sent again until it works", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { link, reply, numbers } = connect();
  const seq = link.command({ op: "skip" });
  reply({ seq, retry: true, error: "It is locked." });
  assert.equal(link.failure, "It is locked.");
  t.mock.timers.tick(10_000);
  assert.deepEqual(numbers(), [1, 1]);
  reply({ seq });
  assert.equal(link.failure, "");
});

test("a reply that overtakes an older one has the older command sent again", () => {
  const { link, reply, numbers } = connect();
  for (const _ of "abc") link.command({ op: "skip" });
  reply({ seq: 2 });
  assert.deepEqual(numbers(), [1, 2, 3, 1]);
});

test("each message names the oldest command that has had no reply", () => {
  const { link, sent, reply } = connect();
  for (const _ of "ab") link.command({ op: "skip" });
  reply({ seq: 1 });
  link.command({ op: "skip" });
  assert.deepEqual(
    sent.map(({ oldest }) => oldest),
    [1, 1, 2],
  );
});

test("nothing is sent while the link is down, and all that waits is sent when it is up", () => {
  const { link, sent } = connect();
  link.setStatus("down");
  link.command({ op: "skip" });
  link.read({ op: "media" });
  assert.deepEqual(sent, []);
  link.setStatus("up");
  assert.deepEqual(
    sent.map(({ op }) => op),
    ["skip", "media"],
  );
});

test("a host that cannot send ends the link for good", () => {
  const link = new Link({ send: () => assert.fail("no kernel") }, () => {});
  link.command({ op: "skip" });
  link.setStatus("up");
  assert.equal(link.status, "gone");
  assert.equal(link.pending.size, 1);
});

test("reads end in any order, with their bytes or their error", async () => {
  const { link, reply } = connect();
  const [first, second] = [link.read({ op: "media" }), link.read({ op: "media" })];
  reply({ read: 2, result: "film" }, ["bytes"]);
  assert.deepEqual(await second, { result: "film", buffers: ["bytes"] });
  reply({ read: 1, error: "It is missing." });
  await assert.rejects(first, /missing/);
});
