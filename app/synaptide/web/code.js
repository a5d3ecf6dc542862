// Lines of code, differences and commits.

import { h } from "./dom.js";
import { markdown } from "./markdown.js";
import { badge } from "./parts.js";
import { day } from "./wording.js";

/** The most of a symbol's code that the pages ask for. */
export const CODE_LETTERS = 200_000;
const HASH_LETTERS = 8;
const MESSAGE_LETTERS = 280;
const LINES_AROUND = 2;
const EXCERPT_LINES = 200;

export function numbered(text, first) {
  const lines = text.split("\n").map((line, at) => h("span.line", { "data-number": first + at }, `${line}\n`));
  return h("pre.source", { tabindex: 0, "data-key": "code", "aria-label": `The code, from line ${first}` }, lines);
}

/** The watched stretches of a symbol's code, marked, with a few lines around each. `key` tells it from other excerpts. */
export function excerpt(text, first, stretches, key) {
  const isWithin = (number, margin) =>
    stretches.some(({ start, end }) => start - margin <= number && number <= end + margin);
  const lines = text.split("\n").map((line, at) => ({ line, number: first + at }));
  const near = lines.filter(({ number }) => isWithin(number, LINES_AROUND));
  const rows = near
    .slice(0, EXCERPT_LINES)
    .map(({ line, number }, at) => [
      at > 0 && near[at - 1].number < number - 1 && h("span.line", {}, "⋯\n"),
      h(isWithin(number, 0) ? "mark.line" : "span.line", { "data-number": number }, `${line}\n`),
    ]);
  const rest =
    near.length > EXCERPT_LINES && h("span.line.muted", {}, `and ${near.length - EXCERPT_LINES} more lines\n`);
  return h("pre.source", { tabindex: 0, "data-key": key, "aria-label": "The watched lines are marked" }, rows, rest);
}

export function difference(diff) {
  const tag = (line) => ({ "+": "ins", "-": "del" })[line[0]] ?? "span";
  const lines = diff.split("\n").map((line, at) => (line.startsWith("@@") ? at && "⋯" : line));
  return h(
    "pre.diff",
    { tabindex: 0 },
    lines.filter(Boolean).map((line) => h(`${tag(line)}.line`, {}, `${line}\n`)),
  );
}

export function commit({ id, author, at, message, is_revert, is_overtaken }) {
  const hash = id.slice(id.lastIndexOf("/") + 1).slice(0, HASH_LETTERS);
  const marks = [is_revert && badge("revert", "warn"), is_overtaken && badge("none of its lines still stand")];
  return h(
    "div.commit",
    { "data-id": id },
    h("div.row.muted", {}, h("code", {}, hash), `${author} · ${day(at)}`, marks),
    markdown(message, MESSAGE_LETTERS),
  );
}
