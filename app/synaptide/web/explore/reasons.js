// Why a hit ranks where it does.

import { h } from "../dom.js";
import { bar, section } from "../parts.js";
import { capital, gid, percent } from "../wording.js";

/** What each stage's points say when they count for a hit, and when they count against it. */
const STAGES = {
  words: ["It has the query's words"],
  synonyms: ["It has words of like meaning"],
  vectors: ["It means much the same"],
  names: ["The query names it"],
  edges: ["It is next to a better hit"],
  links: ["It is linked to a better hit"],
  mentions: ["A better hit mentions it"],
  file_words: ["Its file has the query's words", "Its file has few of the query's words"],
  file_size: ["Its file is a large or central one", "Its file is small or deeply nested"],
  fitted: ["Its code fits better than its words alone say", "Other code fits the query better"],
  report: ["The query names or quotes it", "The query names other code"],
  calls: ["Code that matches calls it", "Little matching code calls it"],
  history: ["Commits with such words changed it", "Commits with such words changed other code"],
  roles: ["It is the kind of code that was asked for", "It is a test, a document or a less likely kind of code"],
  variety: ["Its file has no better hit", "Its file has better hits"],
  bodies: ["Its code means much the same"],
  its_test: ["It is the likeliest test to change"],
  intent: ["It is the kind of thing that was asked for"],
  cues: ["It was used after such words", "Other things were used after such words"],
  recent_use: ["It was used lately", "Other things were used lately"],
  beliefs: ["You rated it useful", "You rated it useless"],
};

const inWords = (stage, points) => STAGES[stage]?.at(points < 0 ? -1 : 0) ?? capital(stage.replaceAll("_", " "));

export function reasons({ why, score, learned }, labels) {
  const points = Object.entries(why.points).sort(([, a], [, b]) => b - a);
  const largest = Math.max(...points.map(([, value]) => Math.abs(value)));
  const rows = points.map(([stage, value]) =>
    h(
      value < 0 ? "li.against" : "li",
      { title: `The stage “${stage}”` },
      h("span", {}, inWords(stage, value)),
      bar(value / largest),
      h("span.figure", {}, `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}`),
    ),
  );
  return section(
    `Why it scores ${score.toFixed(1)}`,
    h("ul.points", {}, rows),
    h("p.muted", {}, "The points add up to its score, which only serves to put the hits in order."),
    why.path.length > 1 &&
      h("p.muted", {}, `Reached by ${why.path.map((id) => labels.get(id) ?? gid(id)).join(" → ")}`),
    why.resolved === false && h("p.muted", {}, "An edge on that way is matched by name only."),
    learned > 0 && h("p.muted", {}, `${percent(learned)} of it was learned from use.`),
  );
}
