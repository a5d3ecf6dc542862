// What the page does when the open symbol is no longer there.

import { getItem, unlessUnnamed } from "../api.js";
import { h } from "../dom.js";
import { itemLink } from "../parts.js";

/** @typedef {{id: string, source: string, label: string, file: string, line: number, properties: any}} Item */

/**
 * Returns the id that a symbol has after a rename or a move, or undefined. Only the very same code counts as it.
 * @param {Item} was
 * @returns {Promise<string | undefined>}
 */
export async function successorOf({ source, file, line, label, properties }) {
  if (!properties.hash) return undefined;
  for (const ref of [`${file}:${line}`, properties.qualified || label]) {
    /** @type {Item | null} */
    const found = await getItem(ref, { source, limit: 0 }).catch(unlessUnnamed);
    if (found?.properties.hash === properties.hash) return found?.id;
  }
  return undefined;
}

/** @param {Item} was */
export function renderGone({ label, file }) {
  const isInAFile = file && !file.endsWith(label);
  return h(
    "div.state",
    { role: "status" },
    h("strong", {}, `${label} has gone`),
    h("p", {}, "It was deleted or forgotten, or it was renamed and edited at once. It will show here if it returns."),
    isInAFile && h("p", {}, "It was in ", itemLink(file, file), "."),
  );
}
