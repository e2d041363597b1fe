// Prints what the official parser makes of each AsyncAPI document in the JSON list on the standard input.

import { json } from "node:stream/consumers";

import { Parser } from "@asyncapi/parser";

const WARNING = 1;
const parser = new Parser();
const results = [];
for (const text of /** @type {string[]} */ (await json(process.stdin))) {
  const { document, diagnostics } = await parser.parse(text);
  results.push({
    operations: document?.operations().map((operation) => operation.id()) ?? null,
    complaints: diagnostics.filter(({ severity }) => severity <= WARNING).map(({ message }) => message),
  });
}
console.log(JSON.stringify(results));
