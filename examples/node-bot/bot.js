// Plays a seat in any ruleset until the fight ends, going for the weakest foe: node bot.js LINK

import { connect } from "estoc";

const [address, token] = (process.argv[2] ?? "").split("#token=");
if (!token) {
  console.error("Usage: node bot.js http://host:port/#token=...");
  process.exit(2);
}

const client = await connect(address, { token });
const table = await client.join();
let over = false;
table.on("update", ({ narration = [], events = [] }) => {
  for (const line of narration) if (line.kind !== "detail") console.log(line.text);
  over ||= events.some((/** @type {any} */ event) => ["fight_ended", "closed"].includes(event.type));
});

while (!over) {
  const seq = table.seq;
  const awaited = table.actions.filter((action) => action.awaited);
  if (awaited.length) {
    // The first awaited action never needs a value, so there is always something to play.
    const [action, values] = attack(awaited) ?? [awaited[0], {}];
    await table.take(action, values).catch((error) => {
      // Someone else was quicker, and the update that says so is on its way.
      if (!["stale", "not_your_turn"].includes(error.code)) throw error;
    });
  }
  await table.until(() => table.seq > seq);
}
client.close();

/** The first action that needs only a target, aimed at the foe with the least life left. */
function attack(actions) {
  const { combatants } = table.view;
  const life = (combatant) => combatant.gauges[0].value ?? Number.MAX_SAFE_INTEGER;
  for (const action of actions) {
    const fields = action.fields ?? [];
    const aim = fields.find((field) => field.kind === "combatant" && !field.optional);
    if (!aim || fields.some((field) => field !== aim && !field.optional && !("default" in field))) continue;
    const { side } = combatants.find(({ id }) => id === action.who);
    const foes = combatants.filter((c) => c.side !== side && !c.out && (aim.among?.includes(c.id) ?? true));
    const [weakest] = foes.sort((a, b) => life(a) - life(b));
    if (weakest) return [action, { [aim.name]: weakest.id }];
  }
  return undefined;
}
