// One node or fact: why it ranks where it does, what is known about it, and where it leads.

import { get, getItem } from "../api.js";
import { h } from "../dom.js";
import { addFact, forget } from "../facts/actions.js";
import { showTimeline } from "../facts/timeline.js";
import { badge, bar, button, dot, warnings } from "../parts.js";
import { capital, day, gid, isFact, percent, place, shortened } from "../wording.js";

const FACTS = 10;
const UNFOLDED_EDGES = 5;
const TEXT_LETTERS = 2000;
const STAGE_NAMES = {
  words: "Matching words",
  vectors: "Similar meaning",
  names: "Named in the query",
  edges: "Along edges",
  file_words: "Words in its file",
  file_size: "Size of its file",
  fitted: "The mix for code",
  report: "Named or quoted in the report",
  calls: "Called by a match",
  history: "Changed by like commits",
  roles: "Kind of file or symbol",
  cues: "Used after such words",
  beliefs: "Your ratings",
};

export async function fetchDetails(id) {
  const [item, { facts }] = await Promise.all([getItem(id), get("facts", { about: id, limit: FACTS })]);
  return { ...item, facts };
}

export function renderDetails(item, { hit, labels, expand, redraw }) {
  const visit = (other, label) =>
    h(
      "li",
      {},
      h(
        "button.link",
        { type: "button", onclick: () => expand(other.id, item.id) },
        isFact(other.id) && dot(other),
        h("span", {}, label),
      ),
    );
  const relations = Map.groupBy(
    item.edges,
    ({ relation, direction }) => `${direction === "in" ? "← " : "→ "}${relation.replaceAll("_", " ")}`,
  );
  return [
    h("div.row", {}, badge(item.kind), item.valid_until && badge(`until ${day(item.valid_until)}`), warnings(item)),
    h("h2", {}, item.label),
    h("p.where", {}, place(item) || (item.at && day(item.at))),
    item.text !== item.label && item.text && h("p.text", {}, shortened(item.text, TEXT_LETTERS)),
    h(
      "div.row",
      {},
      button("Expand", () => expand(item.id)),
      isFact(item.id)
        ? button("Timeline", () => showTimeline(item.id))
        : button("Add a fact", () => addFact([item], () => expand(item.id))),
      button("Forget", () => forget(item, redraw), "quiet"),
    ),
    hit && reasons(hit, labels),
    hit?.snippet && section(`From line ${hit.snippet.line}`, h("pre", { tabindex: 0 }, hit.snippet.text)),
    item.facts.length > 0 &&
      section(
        "What is known",
        h(
          "ul.known",
          {},
          item.facts.map((fact) => visit(fact, shortened(fact.title ?? fact.text, 200))),
        ),
      ),
    [...relations].map(([relation, edges]) => section(relation, folded(edges.map((edge) => visit(edge, edge.label))))),
    item.truncated && h("p.note", {}, "It has more edges than these. Cypher lists them all."),
  ];
}

function reasons({ why, score, learned }, labels) {
  const points = Object.entries(why.points).sort(([, a], [, b]) => b - a);
  const largest = Math.max(...points.map(([, value]) => Math.abs(value)));
  const rows = points.map(([stage, value]) =>
    h(
      value < 0 ? "li.against" : "li",
      { title: `The stage “${stage}”` },
      h("span", {}, STAGE_NAMES[stage] ?? capital(stage.replaceAll("_", " "))),
      bar(value / largest),
      h("span.figure", {}, `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`),
    ),
  );
  return section(
    `Why it scores ${score.toFixed(1)}`,
    h("ul.points", {}, rows),
    why.path.length > 1 &&
      h("p.muted", {}, `Reached by ${why.path.map((id) => labels.get(id) ?? gid(id)).join(" → ")}`),
    learned > 0 && h("p.muted", {}, `${percent(learned)} of it was learned from use.`),
  );
}

function folded(rows) {
  const rest = rows.slice(UNFOLDED_EDGES);
  return h(
    "div",
    {},
    h("ul", {}, rows.slice(0, UNFOLDED_EDGES)),
    rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), h("ul", {}, rest)),
  );
}

const section = (title, ...children) => h("section", {}, h("h3.eyebrow", {}, title), children);
