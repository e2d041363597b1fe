import assert from "node:assert/strict";
import test from "node:test";

import { adminToken, all, Network, note, open, party } from "./tables.js";

async function flakyParty(t, options = {}) {
  const network = new Network();
  const seats = await party(t, "warhammer", { WebSocket: network.WebSocket, ...options });
  const heard = [];
  seats.ann.on("update", ({ seq }) => heard.push(seq));
  return { ...seats, network, heard, start: seats.ann.seq };
}

test("commits made while away come once each, in order, and waiting commands follow in theirs", async (t) => {
  const { gm, ann, annsClient, network, heard, start } = await flakyParty(t);
  await network.goDown(annsClient);
  assert.equal(annsClient.status, "reconnecting");
  const waiting = Promise.all([ann.send(note("first")), ann.send(note("second"))]);
  for (const text of "abc") await gm.send(note(text));
  network.down = false;

  assert.deepEqual(
    (await waiting).map(({ seq }) => seq - start),
    [4, 5],
  );
  assert.deepEqual(
    heard.map((seq) => seq - start),
    [1, 2, 3, 4, 5],
  );
});

test("a command whose answer is lost is played once", async (t) => {
  const { gm, ann, network, heard, start } = await flakyParty(t);
  network.cutAt = ({ type }) => type === "update";
  assert.equal((await ann.send(note("once"))).seq, start + 1);
  assert.equal(network.sockets.length, 2);
  assert.deepEqual(heard, [start + 1]);
  assert.equal((await gm.seek()).seq, start + 1);
});

test("when patience runs out, the error tells whether the command may have been played", async (t) => {
  const { ann, annsClient, network, start } = await flakyParty(t, { patienceMs: 3000 });
  network.cutAt = ({ type }) => (network.down = type === "update");
  const lost = new Promise((resolve) => annsClient.on("status", resolve));
  const sent = ann.send(note("sent")).catch((error) => error);
  await lost;
  await assert.rejects(ann.send(note("never sent")), { code: "unavailable" });
  const { code, id } = await sent;
  assert.equal(code, "outcome_unknown");

  network.down = false;
  await ann.until(() => ann.seq > start);
  assert.equal((await ann.send(note("sent"), { id })).seq, start + 1);
});

test("a command that was played is not called refused when its seat is then removed", async (t) => {
  const { gm, ann, annsClient, network, start } = await flakyParty(t);
  network.cutAt = ({ type }) => (network.down = type === "update");
  const lost = new Promise((resolve) => annsClient.on("status", resolve));
  const sent = ann.send(note("sent")).catch((error) => error);
  await gm.until(() => gm.seq > start);
  await lost;
  await gm.send({ type: "remove_seat", seat: "ann" });
  network.down = false;
  assert.equal((await sent).code, "outcome_unknown");
});

test("a socket that goes silent is replaced", async (t) => {
  const { gm, ann, network, heard, start } = await flakyParty(t, { quietMs: 1000 });
  network.sockets.at(-1).removeAllListeners("message");
  await gm.send(note("unheard"));
  await ann.until(() => ann.seq > start);
  assert.deepEqual(heard, [start + 1]);
});

test("a create whose answer is lost is sent again only if it has an external id", async (t) => {
  const network = new Network();
  const admin = await open(t, adminToken, { WebSocket: network.WebSocket });
  for (const external_id of [undefined, `mine-${process.pid}`]) {
    const title = `Lost ${process.pid} ${external_id}`;
    network.cutAt = ({ type }) => type === "created";
    const outcome = await admin.create({ ruleset: "d10", title, external_id }).catch((error) => error);
    assert.equal(outcome.code ?? outcome.existed, external_id ? true : "outcome_unknown");
    assert.equal((await all(admin.sessions({ query: title }))).length, 1);
  }
});

test("a follower is told once of a session made while it was away, and renews its token", async (t) => {
  const network = new Network();
  let tokens = 0;
  const follower = await open(t, () => ++tokens && adminToken, { WebSocket: network.WebSocket });
  const told = [];
  await follower.follow();
  const news = new Promise((resolve) =>
    follower.on("session_created", ({ session }) => resolve(told.push(session))),
  );
  await network.goDown(follower);
  const { session } = await (await open(t)).create({ ruleset: "d10" });
  network.down = false;
  await news;
  await follower.follow();
  assert.deepEqual(told, [session]);
  assert.ok(tokens > 1);
});

test("a new process resumes from a stored receipt, or gets a fresh view if the log belies it", async (t) => {
  const { gm } = await party(t);
  const after = { seq: gm.seq, hash: gm.hash };
  for (const text of "ab") await gm.send(note(text));
  for (const [receipt, expected] of /** @type {const} */ ([
    [after, [1, 2]],
    [{ ...after, hash: "0".repeat(64) }, []],
  ])) {
    const heard = [];
    const table = await (
      await open(t)
    ).join(gm.session, { after: receipt, onUpdate: ({ seq }) => heard.push(seq - after.seq) });
    await table.until(() => table.hash === gm.hash);
    assert.deepEqual(heard, expected);
  }
});

test("a stored receipt that the log lacks is told as a reset, and kept as lost", async (t) => {
  const { gm } = await party(t);
  const token = await gm.invite({ seat: "bob" });
  const held = { seq: gm.seq, hash: gm.hash };
  for (const [after, expected] of /** @type {[any, string[]][]} */ ([
    [undefined, []],
    [held, []],
    [{ ...held, hash: "0".repeat(64) }, ["wrong_hash"]],
    [{ ...held, seq: 1000 }, ["past_head"]],
  ])) {
    const [client, resets] = [await open(t, token), []];
    const table = await client.join(gm.session, { after, onReset: ({ resume }) => resets.push(resume) });
    assert.deepEqual([resets, table.lost], [expected, expected.map(() => after)]);
  }
});

/** @type {(network: Network, message: object) => void} */
const hear = (network, message) => network.sockets.at(-1).emit("message", JSON.stringify(message));

for (const code of ["stale", "internal"]) {
  test(`a feed that ends as ${code} is joined again, and takes no update meanwhile`, async (t) => {
    const { gm, ann, network, start } = await flakyParty(t);
    const { session } = ann;
    hear(network, { type: "error", session, code, message: "the feed has ended" });
    hear(network, { type: "update", id: "own", session, seq: start + 1, hash: "0".repeat(64) });
    assert.deepEqual([ann.error, ann.seq], [undefined, start]);
    const { hash } = await gm.send(note("on"));
    await ann.until(() => ann.hash === hash);
  });
}

test("a seat that is at its limit of connections is refused at first, and waits when it comes back", async (t) => {
  const { gm, ann, annsClient, network } = await flakyParty(t);
  await network.goDown(annsClient);
  const [token, tabs] = [await gm.invite({ seat: "ann" }), []];
  await assert.rejects(
    async () => {
      for (;;) tabs.push(await open(t, token));
    },
    { code: "limit" },
  );
  network.cutAt = ({ code }) => void (code === "limit" && tabs.forEach((tab) => tab.close()));
  network.down = false;
  assert.equal((await ann.send(note("back"))).seq, ann.seq);
});

test("a deletion whose answer is lost is not sent again", async (t) => {
  const network = new Network();
  const admin = await open(t, adminToken, { WebSocket: network.WebSocket });
  const { session } = await admin.create({ ruleset: "d10" });
  network.cutAt = ({ type }) => type === "done";
  await assert.rejects(admin.delete(session), { code: "outcome_unknown" });
});

test("a request that the server could never answer is refused or mended, and the table goes on", async (t) => {
  const { gm } = await party(t);
  await assert.rejects(gm.importRoster("huge.json", new Uint8Array(2_400_000)), { code: "limit" });
  for (const id of /** @type {any[]} */ ([42, "", "x".repeat(65), "🎲"[0]]))
    await assert.rejects(gm.send(note("never"), { id }), { code: "invalid", path: "id" });
  assert.match((await gm.send(note("🎲🎲".slice(0, 3)))).narration[0].text, /🎲\ufffd/);
});

test("a refused follow does not cost each later connection", async (t) => {
  const { annsClient, network } = await flakyParty(t);
  await assert.rejects(annsClient.follow(), { code: "forbidden" });
  const refused = new Promise((resolve) => {
    network.cutAt = ({ code }) => void (code === "forbidden" && resolve());
  });
  network.sockets.at(-1).terminate();
  await refused;
  await annsClient.rulesets();
  assert.equal(network.sockets.length, 2);
});

test("a follower is told of a session that is made again under its external id", async (t) => {
  const admin = await open(t);
  const [external_id, told] = [`again-${process.pid}`, []];
  admin.on("session_created", (info) => info.external_id === external_id && told.push(info.ruleset));
  const { session } = await admin.create({ ruleset: "d10", external_id });
  await admin.follow();
  await admin.delete(session);
  await admin.create({ ruleset: "warhammer", external_id });
  await admin.follow();
  assert.deepEqual(told, ["d10", "warhammer"]);
});

test("leaving a table twice does not stop the one that has taken its place", async (t) => {
  const { admin, gm, ann } = await party(t);
  await gm.leave();
  const again = await admin.join(gm.session);
  await gm.leave();
  await ann.send(note("heard"));
  await again.seek();
  assert.equal(again.seq, ann.seq);
});
