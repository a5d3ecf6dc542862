// A fact, as every list shows it.

import { getItem, labelsOf } from "../api.js";
import { h } from "../dom.js";
import { markdown } from "../markdown.js";
import { badge, button, changing, itemLink, warnings } from "../parts.js";
import { ruleTerms } from "../rules/terms.js";
import { gid, stated } from "../wording.js";
import { confirm, forget, relink, retire, supersede } from "./actions.js";
import { showTimeline } from "./timeline.js";

const TEXT_LETTERS = 1200;
const LINKS_SHOWN = 12;

/** The facts with each link as `{id, label}`. A link that is not shown goes by its gid. */
export async function withLabels(facts) {
  const labels = await labelsOf(facts.flatMap((fact) => fact.links.slice(0, LINKS_SHOWN)));
  return facts.map((fact) => ({ ...fact, links: fact.links.map((id) => ({ id, label: labels.get(id) ?? gid(id) })) }));
}

const isPlanned = (fact) => !fact.holds && Date.parse(fact.at) > Date.now();
const hasEnded = (fact) =>
  Boolean(fact.valid_until) && !fact.holds && (Date.parse(fact.valid_until) <= Date.now() || !isPlanned(fact));

export function factBody(fact, ...marks) {
  const about = [fact.project, fact.author, stated(fact.at)].filter(Boolean).join(" · ");
  const whole = fact.truncated && (async () => (await getItem(fact.id)).text);
  const links = [
    ...fact.missing.map((id) => h("s", { title: "This has gone" }, fact.missing_names?.[id] ?? gid(id))),
    ...fact.links.slice(0, LINKS_SHOWN).map(({ id, label }) => itemLink(id, label)),
    fact.links.length > LINKS_SHOWN && itemLink(fact.id, `and ${fact.links.length - LINKS_SHOWN} more`),
  ];
  return [
    h(
      "div.row",
      {},
      badge(fact.kind, "fact"),
      fact.rule && badge("rule", "good"),
      fact.topic && badge(fact.topic),
      hasEnded(fact) && badge(`ended ${stated(fact.valid_until)}`),
      isPlanned(fact) && !hasEnded(fact) && badge(`begins ${stated(fact.at)}`),
      fact.holds && fact.expires_at && badge(`expires ${stated(fact.expires_at)}`),
      warnings(fact),
      fact.conflicts && h("a", { href: "#review" }, badge("conflict", "warn")),
      marks,
      h("span.muted.last", {}, about),
    ),
    fact.title && h("h2", {}, fact.title),
    h(hasEnded(fact) ? "div.muted" : "div", {}, markdown(fact.text, TEXT_LETTERS, whole)),
    fact.rule && ruleTerms(fact.rule),
    h("div.chips", {}, links),
  ];
}

export function factActions(fact, done, forgotten = done) {
  const act = (label, action, look = "quiet") => changing(label, () => action(fact, done), look);
  const hasHistory = fact.supersedes.length + fact.superseded_by.length > 0;
  return h(
    "div.row.end",
    {},
    (fact.changed || fact.nearby || fact.stale || fact.branch) && act("Still holds", confirm, "plain"),
    hasHistory && button("Timeline", () => showTimeline(fact.id), "quiet"),
    act("Re-link", relink, fact.stale ? "plain" : "quiet"),
    !hasEnded(fact) && act("Supersede", supersede),
    !hasEnded(fact) && act("Retire", retire),
    changing("Forget", () => forget(fact, forgotten), "quiet"),
  );
}

/** What `getItem` gives for a fact, in the shape that lists have. */
export function asFact(item) {
  const ends = (relation, way) => item.edges.filter((edge) => edge.relation === relation && edge.direction === way);
  const { label, ...rest } = item;
  const [links, supersedes] = [ends("about", "out"), ends("supersedes", "out")];
  return { ...item.properties, ...rest, links, supersedes, superseded_by: ends("supersedes", "in") };
}
