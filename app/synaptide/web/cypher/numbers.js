// JavaScript rounds integers past 2^53, and the stores have 64 bits. So such numbers are kept as they were written.

const LIMIT = 2n ** 63n;
const NOT_AN_OBJECT = 'Write the parameters as a JSON object, like {"label": "parse()"}.';

/** @param {string} written */
const isInteger = (written) => /^-?\d+$/.test(written);

/**
 * Gives a value that JSON.stringify writes as exactly this text. TypeScript does not know JSON.rawJSON yet.
 * @param {string} written
 * @returns {unknown}
 */
const verbatim = (written) => Reflect.get(JSON, "rawJSON")(written);

/**
 * A reviver for JSON.parse that keeps every digit of an integer.
 * @param {string} _key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
export function keepLargeIntegers(_key, value, { source = "" } = {}) {
  return isInteger(source) && !Number.isSafeInteger(value) ? verbatim(source) : value;
}

/**
 * A reviver that keeps every number as it was typed, since 1.0 and 1 also differ in Cypher.
 * @param {string} _key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function keepNumbers(_key, value, { source } = {}) {
  if (typeof value !== "number" || !source) return value;
  if (isInteger(source) && (BigInt(source) >= LIMIT || BigInt(source) < -LIMIT))
    throw new RangeError(`${source} is too large for an integer of 64 bits. Put it in quotes to send it as text.`);
  return verbatim(source);
}

/**
 * Reads the parameters that were typed, or throws an Error that says what is wrong with them.
 * @param {string} text
 * @returns {object | undefined}
 */
export function readParameters(text) {
  if (!text.trim()) return undefined;
  if (!text.trim().startsWith("{")) throw new Error(NOT_AN_OBJECT);
  try {
    return JSON.parse(text, keepNumbers);
  } catch (error) {
    throw error instanceof SyntaxError ? new Error(NOT_AN_OBJECT) : error;
  }
}
