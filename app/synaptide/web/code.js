// Lines of code, differences and commits.

import { h } from "./dom.js";
import { badge, longText } from "./parts.js";
import { day } from "./wording.js";

const HASH_LETTERS = 8;
const MESSAGE_LETTERS = 280;

export function numbered(text, first) {
  const lines = text.split("\n").map((line, at) => h("span.line", { "data-number": first + at }, `${line}\n`));
  return h("pre.source", { tabindex: 0, "aria-label": `The code, from line ${first}` }, lines);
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
    {},
    h("div.row.muted", {}, h("code", {}, hash), `${author} · ${day(at)}`, marks),
    longText("p.text", message, MESSAGE_LETTERS),
  );
}
