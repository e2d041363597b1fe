/**
 * RFC 8785. `JSON.stringify` already writes strings and numbers as it asks, and `sort` orders keys as it asks.
 * @param {unknown} value
 * @returns {string}
 */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const record = /** @type {Record<string, unknown>} */ (value);
  const members = Object.keys(record)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonical(record[key])}`);
  return `{${members.join(",")}}`;
}

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/**
 * Parse a log's line, and refuse what two readers could take differently: a key twice, or a fraction.
 * @param {string} line
 * @returns {Record<string, any>}
 */
export function parseStrictly(line) {
  const record = JSON.parse(line);
  if (record?.constructor !== Object) throw new SyntaxError("it is not an object");
  const bare = line.replace(STRING, "");
  if (/\d[.eE]/.test(bare)) throw new SyntaxError("a number is not whole");
  if (bare.split(":").length - 1 !== countKeys(record)) throw new SyntaxError("a key is there twice");
  return record;
}

/**
 * @param {unknown} value
 * @returns {number}
 */
function countKeys(value) {
  if (value === null || typeof value !== "object") return 0;
  const items = Object.values(value);
  return items.reduce((sum, item) => sum + countKeys(item), Array.isArray(value) ? 0 : items.length);
}
