// One node or fact: its code or text, what is known about it, and where it leads.

import { getItem, post, unlessUnnamed } from "../api.js";
import { CODE_LETTERS, commit, numbered } from "../code.js";
import { h } from "../dom.js";
import { addFact, forget } from "../facts/actions.js";
import { asFact, factActions, factBody } from "../facts/card.js";
import { evidenceOf } from "../facts/evidence.js";
import { plainly } from "../messages.js";
import { badge, button, changing, dot, folded, longText, section, warnings } from "../parts.js";
import { projectInHand, user } from "../user.js";
import { capital, day, isFact, place, shortened } from "../wording.js";
import { reasons } from "./reasons.js";

const LISTED = 100;
const TEXT_LETTERS = 2000;
const FIRST_LINES = 300;
/** The headings of the edges that leave a node, and of those that come to it. */
const HEADINGS = {
  about: ["It is about", "Facts about it"],
  supersedes: ["It supersedes", "Superseded by"],
  calls: ["Calls", "Called by"],
  contains: ["Holds", "Part of"],
  method: ["Methods", "Part of"],
  imports: ["Imports", "Imported by"],
  imports_from: ["Imports", "Imported by"],
  inherits: ["Inherits from", "Inherited by"],
  uses: ["Uses", "Used by"],
  rationale_for: ["Explains", "Explained by"],
};
/** Each list says itself where it is cut. */
const ABOUT_CUT_LISTS = /`limit`/;
const TOLD_WITH_THE_CODE = ["Facts about it", "Calls", "Called by"];

export async function fetchDetails(ref) {
  const source = projectInHand();
  const explained = () =>
    post("symbol", { ref, source, limit: LISTED, commits: LISTED, budget: CODE_LETTERS }).catch(unlessUnnamed);
  const [item, code] = await Promise.all([getItem(ref, { source }), isFact(ref) ? null : explained()]);
  return { ...item, code };
}

export function renderDetails(item, { hit, labels, walkTo, refresh, leave }) {
  const entry = (id, ...parts) =>
    h("li", {}, h("button.link", { type: "button", "data-key": id, onclick: () => walkTo(id) }, parts));
  const fact = isFact(item.id) && asFact(item);
  const heading = ({ relation, direction }) =>
    HEADINGS[relation]?.[+(direction === "in")] ??
    `${capital(relation.replaceAll("_", " "))}${direction === "in" ? " (toward it)" : ""}`;
  const groups = [...Map.groupBy(item.edges, heading)].filter(
    ([name]) => !(item.code && TOLD_WITH_THE_CODE.includes(name)),
  );
  const neighbour = (edge) =>
    entry(
      edge.id,
      isFact(edge.id) && dot(edge),
      h("span", {}, edge.label, edge.resolved === false && [" ", badge("by name only")]),
    );
  return [
    fact
      ? [factBody(fact), evidenceOf(fact, { isOpen: true }), factActions(fact, refresh, leave)]
      : head(item, refresh, leave),
    item.code && knowledge(item.code, entry),
    hit && [
      reasons(hit, labels),
      h(
        "div",
        {},
        button("Draw its neighbours", () => walkTo(item.id), "quiet"),
      ),
    ],
    groups.map(([name, edges]) => section(name, folded(name, edges.map(neighbour)))),
    item.truncated && h("p.note", {}, "It has more edges than these. Cypher lists them all."),
  ];
}

function head(item, refresh, leave) {
  const project = user.projects.includes(item.source) ? item.source : undefined;
  const isOwnProject = project === projectInHand();
  return [
    h("div.row", {}, badge(item.code?.type ?? item.kind), project && !isOwnProject && badge(project), warnings(item)),
    h("h2", {}, item.code?.type === "method" ? `${item.code.name}()` : item.label),
    h("p.where", {}, place(item) || (item.at && day(item.at))),
    !item.code?.text && item.text !== item.label && item.text && longText("p.text", item.text, TEXT_LETTERS),
    h(
      "div.row",
      {},
      changing("Add a fact", () => addFact([item], refresh, project)),
      changing("Forget", () => forget(item, leave), "quiet"),
    ),
  ];
}

function knowledge(code, entry) {
  const related = (each) =>
    entry(
      each.id,
      h("span", {}, each.name, !each.resolved && [" ", badge("by name only")], h("span.where.below", {}, place(each))),
    );
  const known = (fact) => entry(fact.id, dot(fact), h("span", {}, shortened(fact.text, 200), " ", warnings(fact)));
  const list = (title, rows, unlisted) =>
    rows.length > 0 && section(title, folded(title, rows, rows.length + unlisted));
  const unlisted = (name) => code.totals[name] - code[name].length;
  const tests = new Set(code.tests.map(({ id }) => id));
  const callers = code.callers.filter(({ id }) => !tests.has(id));
  const commits = code.commits.map((each) => h("li", {}, commit(each)));
  return [
    code.text && source(code),
    code.facts.length > 0 && h("div.known", {}, list("What is known", code.facts.map(known), unlisted("facts"))),
    list("Called by", callers.map(related), unlisted("callers")),
    list("Calls", code.callees.map(related), unlisted("callees")),
    list("Tests that reach it", code.tests.map(related), unlisted("tests")),
    list("Why it is so", commits, unlisted("commits")),
    code.incomplete.filter((doubt) => !ABOUT_CUT_LISTS.test(doubt)).map((doubt) => h("p.note", {}, plainly(doubt))),
  ];
}

function source({ text, start }) {
  const lines = text.split("\n");
  const shown = numbered(lines.slice(0, FIRST_LINES).join("\n"), start ?? 1);
  function unfold({ currentTarget }) {
    const whole = numbered(text, start ?? 1);
    shown.replaceWith(whole);
    whole.focus();
    currentTarget.remove();
  }
  const more = button(`Show all ${lines.length} lines`, unfold, "quiet");
  more.dataset.unfolds = "code";
  return [shown, lines.length > FIRST_LINES && more];
}
