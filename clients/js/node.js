// The entry point under Node, which has no WebSocket of its own before version 22.
import WebSocket from "ws";

import { connect as connectWith } from "./src/index.js";

export * from "./src/index.js";

/** @type {typeof connectWith} */
export const connect = (url, options) => connectWith(url, { WebSocket, ...options });
