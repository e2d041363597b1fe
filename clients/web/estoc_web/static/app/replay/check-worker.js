// Hashes a log off the page's thread. It is sent the receipts, then the lines in batches.
import { checkLog } from "estoc/check";

/** @type {ReadableStream<{ receipts: P.Receipt[], lines: string[], last?: boolean }>} */
const inbox = new ReadableStream({
  start: (queue) => addEventListener("message", ({ data }) => queue.enqueue(data)),
});
const reader = inbox.getReader();

async function* lines() {
  for (let batch; !batch?.last;) {
    batch = (await reader.read()).value;
    yield* batch?.lines ?? [];
  }
}

reader.read().then(async ({ value }) => postMessage(await checkLog(lines(), value?.receipts)));
