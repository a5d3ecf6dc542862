// Why a hit ranks where it does.

import { h } from "../dom.js";
import { bar, section } from "../parts.js";
import { capital, gid, percent } from "../wording.js";

const STAGE_NAMES = {
  words: "Matching words",
  vectors: "Similar meaning",
  names: "Named in the query",
  edges: "Along edges",
  file_words: "Words in its file",
  file_size: "Size of its file",
  fitted: "How well the code itself fits",
  report: "Named or quoted in the report",
  calls: "Called by a match",
  history: "Changed by like commits",
  roles: "Kind of file or symbol",
  variety: "Its file has better hits",
  bodies: "Meaning of its code",
  its_test: "The likeliest test",
  cues: "Used after such words",
  beliefs: "Your ratings",
};

export function reasons({ why, score, learned }, labels) {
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
    why.resolved === false && h("p.muted", {}, "An edge on that way is matched by name only."),
    learned > 0 && h("p.muted", {}, `${percent(learned)} of it was learned from use.`),
  );
}
