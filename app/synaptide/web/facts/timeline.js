// How a decision changed: every fact that is joined to this one by supersession, oldest first.

import { getItem } from "../api.js";
import { showDialog } from "../dialog.js";
import { h } from "../dom.js";
import { markdown } from "../markdown.js";
import { badge, button } from "../parts.js";
import { load } from "../states.js";
import { moment, stated } from "../wording.js";

const MOST_STEPS = 100;
const TEXT_LETTERS = 600;

export function showTimeline(id) {
  const body = h("div");
  const dialog = showDialog(
    "How it changed",
    body,
    h(
      "div.row.end",
      {},
      button("Close", () => dialog.close()),
    ),
  );
  load(
    body,
    () => fetchChain(id),
    ({ facts, isWhole }) => [
      h("ol.timeline", {}, facts.map(step)),
      !isWhole && h("p.note", {}, `These are the nearest ${MOST_STEPS} steps.`),
    ],
  );
}

async function fetchChain(first) {
  const [ids, facts] = [new Set([first]), []];
  for (const id of ids) {
    if (facts.length === MOST_STEPS) break;
    const fact = await getItem(id);
    facts.push(fact);
    for (const edge of fact.edges) if (edge.relation === "supersedes") ids.add(edge.id);
  }
  return { facts: facts.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)), isWhole: facts.length === ids.size };
}

function ending({ valid_until, properties: { expires_at, retired } }) {
  if (!expires_at || expires_at !== valid_until) return null;
  return badge(
    `${retired ? "retired" : Date.parse(expires_at) > Date.now() ? "expires" : "expired"} ${stated(expires_at)}`,
  );
}

function step(fact) {
  const { holds } = fact;
  const when = [stated(fact.at, moment), fact.properties.author].filter(Boolean).join(" · ");
  return h(
    holds ? "li.holds" : "li",
    {},
    h("div.row.muted", {}, when, holds && badge("holds now", "good"), ending(fact)),
    fact.properties.title && h("strong", {}, fact.properties.title),
    markdown(fact.text, TEXT_LETTERS),
  );
}
