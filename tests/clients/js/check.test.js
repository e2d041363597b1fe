import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import test from "node:test";

import { canonical, checkLog } from "estoc/check";

import { all, party } from "./tables.js";

const kept = (game) =>
  readFileSync(new URL(`../../fixtures/logs/${game}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n");
const hashOf = (record) => createHash("sha256").update(canonical(record)).digest("hex");
const receiptOf = (line) => ({ seq: JSON.parse(line).seq, hash: JSON.parse(line).hash });

/** As a forger would: every hash computed again. */
function rehashed(records) {
  const [header, ...commits] = records;
  let prev = hashOf(header);
  const sealed = commits.map((commit) => {
    const unsealed = { ...commit, prev };
    delete unsealed.hash;
    return { ...unsealed, hash: (prev = hashOf(unsealed)) };
  });
  return [header, ...sealed];
}

function withAnotherFace(lines) {
  const records = lines.map((line) => JSON.parse(line));
  const seeded = (commit) => commit.events?.flatMap(({ dice = [] }) => dice).find(({ source }) => !source);
  const commit = records.find(seeded);
  const die = seeded(commit);
  die.face = (die.face % die.sides) + 1;
  return { records, seq: commit.seq };
}

const outcome = async (log, receipts) => {
  const { verdict, seq } = await checkLog(
    log.map((line) => (line.trim ? line : JSON.stringify(line))),
    receipts,
  );
  return [verdict, seq];
};

for (const game of ["warhammer", "d10", "grimoire"]) {
  test(`the kept log of ${game} is consistent, however an editor saved it`, async () => {
    const lines = kept(game);
    const saved = [`\uFEFF${lines[0]}`, ...lines.slice(1).map((line) => `${line}\r`), ""];
    const report = await checkLog(saved, [receiptOf(lines.at(-1))]);
    assert.deepEqual([report.verdict, report.commits, report.receipts], ["consistent", lines.length - 1, 1]);
    assert.ok(report.diceChecked > 10);
  });
}

test("a changed face is found by its hash, or by its seed if the hashes were computed again", async () => {
  const { records, seq } = withAnotherFace(kept("warhammer"));
  assert.deepEqual(await outcome(records), ["tampered", seq]);
  assert.deepEqual(await outcome(rehashed(records)), ["tampered", seq]);
});

test("a log that was rewritten whole or cut short is found by a receipt alone", async () => {
  const lines = kept("warhammer");
  const rewritten = rehashed(
    lines.map((line, seq) => ({ ...JSON.parse(line), ...(seq === 3 && { at: 1 }) })),
  );
  assert.deepEqual(await outcome(rewritten), ["consistent", undefined]);
  assert.deepEqual(await outcome(rewritten, [receiptOf(lines[5])]), ["tampered", 5]);
  assert.deepEqual(await outcome(lines.slice(0, 5), [receiptOf(lines[9])]), ["tampered", 5]);
});

test("a dropped commit is tampering; a cut line or a key twice is unreadable", async () => {
  const lines = kept("d10");
  assert.deepEqual(await outcome(lines.toSpliced(4, 1)), ["tampered", 4]);
  for (const spoiled of [lines[4].slice(0, 50), lines[4].replace("{", '{"seq":9,')]) {
    const { verdict, detail } = await checkLog(lines.with(4, spoiled));
    assert.deepEqual([verdict, detail.split(":")[0]], ["unreadable", "line 5"]);
  }
});

test("a player's export is incomplete until the disclosure, and then bears out its receipts", async (t) => {
  const { gm, ann } = await party(t);
  await gm.send({ type: "roll", expression: "3d6", secrecy: "gm" });
  await ann.send({ type: "roll", expression: "1d20", label: "Épée « 🗡 » \u2028" });
  const before = await checkLog(await all(ann.export()), ann.receipts);
  assert.deepEqual([before.verdict, before.diceChecked], ["incomplete", 0]);
  assert.ok(before.withheld > 0);

  await gm.send({ type: "disclose" });
  await ann.until(() => ann.seq === gm.seq);
  const after = await checkLog(ann.export(), ann.receipts);
  assert.deepEqual([after.verdict, after.diceChecked, after.receipts], ["consistent", 4, 4]);
});
