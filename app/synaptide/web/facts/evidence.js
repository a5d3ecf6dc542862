// What a fact rests on: its watched lines in their code, and the difference that has raised its mark.

import { post, unlessUnnamed } from "../api.js";
import { CODE_LETTERS, difference, excerpt } from "../code.js";
import { h } from "../dom.js";
import { onChangeWhileShown } from "../live.js";
import { itemLink } from "../parts.js";
import { keepingThePlace } from "../reading-place.js";
import { load } from "../states.js";
import { count } from "../wording.js";

/**
 * @typedef {{id: string, name: string, file: string, start: number, end: number}} Watched
 * @typedef {{id: string, name: string, file: string, diff: string | null}} Difference
 * @typedef {{lines: Watched[], text: string, start: number}} WatchedSymbol
 * @typedef {{differences: Difference[], nearby: string[], symbols: WatchedSymbol[], unshown: number}} Evidence
 */

const SYMBOLS_SHOWN = 6;

/**
 * Returns a fold that loads the fact's evidence when it is opened, and keeps it current.
 * @param {{id: string, links: unknown[], missing: unknown[]}} fact
 * @param {{isOpen?: boolean, withDifferences?: boolean}} [options]
 */
export function evidenceOf({ id, links, missing }, { isOpen = false, withDifferences = true } = {}) {
  if (!links.length && !missing.length) return null;
  const body = h("div.stack");
  const render = keepingThePlace(body, (/** @type {Evidence} */ evidence) => renderEvidence(evidence, withDifferences));
  const refresh = (/** @type {object} */ how = {}) => fold.open && load(body, () => fetchEvidence(id), render, how);
  const attributes = { "data-key": "evidence", open: isOpen, ontoggle: () => refresh() };
  /** @type {HTMLDetailsElement} */
  const fold = h("details.evidence", attributes, h("summary", {}, "What it rests on"), body);
  onChangeWhileShown(fold, refresh);
  return fold;
}

/**
 * @param {string} ref
 * @returns {Promise<Evidence>}
 */
async function fetchEvidence(ref) {
  const { differences, nearby, watched } = await post("difference", { ref });
  const bySymbol = [...Map.groupBy(/** @type {Watched[]} */ (watched), ({ id }) => id)];
  const fetching = bySymbol.slice(0, SYMBOLS_SHOWN).map(async ([id, lines]) => {
    const symbol = await post("symbol", { ref: id, limit: 1, budget: CODE_LETTERS }).catch(unlessUnnamed);
    return { lines, text: symbol?.text ?? "", start: symbol?.start ?? 1 };
  });
  const symbols = await Promise.all(fetching);
  return { differences, nearby, symbols, unshown: bySymbol.length - symbols.length };
}

/**
 * @param {Evidence} evidence
 * @param {boolean} withDifferences
 */
function renderEvidence({ differences, nearby, symbols, unshown }, withDifferences) {
  const isEmpty = !differences.length && !nearby.length && !symbols.length;
  return [
    withDifferences && differences.map(renderDifference),
    nearby.length > 0 &&
      h(
        "p.note",
        {},
        !differences.length && "The lines that it rests on are as they were. ",
        `Code nearby has changed, and it may rest on that too: ${nearby.join(", ")}.`,
      ),
    symbols.map(renderSymbol),
    unshown > 0 && h("p.muted", {}, `It also rests on ${count(unshown, "other symbol")}.`),
    isEmpty && h("p.muted", {}, "No lines are watched, so a change to the code will not mark this fact."),
  ];
}

/** @param {Difference} change */
function renderDifference({ name, file, diff }) {
  return [
    h("h4.where", {}, name, file && file !== name && ` in ${file}`, ", since the fact was written"),
    diff ? difference(diff) : h("p.note", {}, "It has changed or gone, and its earlier lines were not kept."),
  ];
}

/** @param {WatchedSymbol} symbol */
function renderSymbol({ lines, text, start }) {
  const [{ id, name, file }] = lines;
  return [
    h("h4.where", {}, itemLink(id, name), file !== name && ` in ${file}`),
    text && excerpt(text, start, lines, id),
  ];
}
