// Writes TypeScript types from a folder of JSON Schemas: node scripts/typescript-types.js SCHEMAS OUT

import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

import { compile } from "json-schema-to-typescript";

/** @type {Parameters<typeof compile>[2]} */
const OPTIONS = {
  bannerComment: "// Made by `make schemas` from the server's own types. Do not edit.",
  additionalProperties: false,
  style: { printWidth: 110, bracketSpacing: true, trailingComma: "all" },
};

const TYPING = ["type", "$ref", "anyOf", "allOf", "enum", "const"];

/** The generator mistypes a free value, an open object and a bounded list. */
function loosened(key, schema) {
  if (schema?.type === "object") {
    for (const field of Object.values(schema.properties ?? {})) {
      if (!TYPING.some((keyword) => keyword in field)) field.tsType = "unknown";
    }
  }
  if (schema?.type === "object" && !schema.properties) schema.additionalProperties ??= true;
  if (schema?.type === "array" && !Array.isArray(schema.items)) {
    delete schema.minItems;
    delete schema.maxItems;
  }
  return schema;
}

const [schemas, out] = process.argv.slice(2);
for (const file of await readdir(schemas)) {
  const name = basename(file, ".json");
  const { definitions } = JSON.parse(await readFile(join(schemas, file), "utf8"), loosened);
  const roots = name === "protocol" ? ["Request", "Message"] : ["Command", "Event", "Sheet", "Options"];
  const properties = Object.fromEntries(roots.map((root) => [root, { $ref: `#/definitions/${root}` }]));
  const types = await compile({ type: "object", properties, required: roots, definitions }, "Types", OPTIONS);
  const target = join(out, name === "protocol" ? "" : "rulesets", `${name}.d.ts`);
  await mkdir(dirname(target), { recursive: true });
  await writeFile(target, types);
}
