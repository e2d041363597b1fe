export { Client, connect } from "./client.js";
export { EstocError } from "./errors.js";
export { Table } from "./table.js";
export { commandFor, patched } from "./views.js";
