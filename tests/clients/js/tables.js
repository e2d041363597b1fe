// What the SDK's tests share. pytest starts the server, and names it in the environment.
import { connect } from "estoc";
import WebSocket from "ws";

export const { ESTOC_URL: url, ESTOC_TOKEN: adminToken, ESTOC_EXPIRED_TOKEN: expiredToken } = process.env;

/** A client that is closed when the test ends. @param {string | (() => string)} token */
export async function open(t, token = adminToken, options = {}) {
  const client = await connect(url, { token, ...options });
  t.after(() => client.close());
  return client;
}

/** A session with the first sample of a game, and Ann's seat at it. */
export async function party(t, ruleset = "warhammer", annsOptions = {}) {
  const admin = await open(t);
  const { samples } = (await admin.rulesets()).find(({ name }) => name === ruleset);
  const { session } = await admin.create({ ruleset, sample: String(samples[0].value) });
  const gm = await admin.join(session);
  const annsClient = await open(t, await gm.invite({ seat: "ann" }), annsOptions);
  const ann = await annsClient.join();
  await gm.until(() => gm.seq === ann.seq);
  return { admin, gm, ann, annsClient };
}

export const note = (text) => ({ type: "note", text });

export async function all(items) {
  const found = [];
  for await (const item of items) found.push(item);
  return found;
}

/** Real sockets, on a network that a test can break. */
export class Network {
  down = false;
  /** The socket is cut instead of being given a message for which this holds. @type {(message: any) => boolean} */
  cutAt = () => false;
  sockets = [];

  constructor() {
    const network = this;
    this.WebSocket = class extends WebSocket {
      constructor(address, protocol) {
        super(address, protocol);
        network.sockets.push(this);
        this.on("open", () => network.down && this.terminate());
      }

      emit(name, ...rest) {
        if (name !== "message" || !network.cutAt(JSON.parse(rest[0]))) return super.emit(name, ...rest);
        network.cutAt = () => false;
        this.removeAllListeners("message");
        this.terminate();
        return false;
      }
    };
  }

  /** @param {import("estoc").Client} client */
  async goDown(client) {
    const noticed = new Promise((resolve) => client.on("status", resolve));
    this.down = true;
    this.sockets.at(-1).terminate();
    await noticed;
  }
}
