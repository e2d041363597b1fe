// Lets the table's JSDoc name the protocol's types as `P.View`, with no import in each file.
export type * from "../js/protocol.js";
export type { Client, EstocError, Table } from "../js/src/index.js";
export type { ComponentChildren as Children } from "preact";
export type Values = Record<string, any>;
export as namespace P;
