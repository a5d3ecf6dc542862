// The facts that hold, those that need a look, those that once held, and the forgotten.

import { get, post } from "../api.js";
import { h } from "../dom.js";
import { badge, button, heading, itemLink, switcher, table, warnings } from "../parts.js";
import { mark, scopedSources } from "../place.js";
import { empty, load } from "../states.js";
import { count, day, gid, moment, shortened } from "../wording.js";
import { KINDS, addFact, confirm, forget, relink, restore, retire, supersede } from "./actions.js";
import { showTimeline } from "./timeline.js";

const PAGE = 50;
const MOST_SHOWN = 1000;
const TEXT_LETTERS = 1200;
const LINKS_SHOWN = 12;
const TABS = { current: "Current", review: "Needs review", history: "With history", forgotten: "Forgotten" };
const FILTERS = {
  current: [{}],
  review: [{ stale: true }, { stale: false, changed: true }],
  history: [{ history: true }],
};

export function factsPage(options) {
  let tab = Object.hasOwn(TABS, options.tab) ? options.tab : "current";
  let limit = PAGE;
  const list = h("div.stack");
  const kind = h(
    "select",
    { "aria-label": "Kind of fact", onchange: refresh },
    h("option", { value: "" }, "Every kind"),
    KINDS.map((name) => h("option", {}, name)),
  );

  function refresh() {
    kind.hidden = tab === "forgotten";
    if (tab === "forgotten")
      load(
        list,
        () => get("forgotten", { limit }),
        (page) => [renderForgotten(page.forgotten, refresh), more(page.total)],
      );
    else
      load(
        list,
        () => fetchFacts(FILTERS[tab], kind.value || undefined, limit),
        ({ facts, total }) => [renderFacts(facts, tab, refresh), more(total)],
      );
  }

  function more(total) {
    if (total <= limit) return null;
    if (limit === MOST_SHOWN)
      return h("p.note", {}, `These are the newest of ${count(total, "item")}. Search finds the others.`);
    return button(`Show more of ${count(total, "item")}`, () => {
      limit = Math.min(2 * limit, MOST_SHOWN);
      refresh();
    });
  }

  function chooseTab(chosen) {
    [tab, limit] = [chosen, PAGE];
    mark("facts", { tab });
    refresh();
  }

  refresh();
  return h(
    "div.page.narrow",
    {},
    heading(
      "Facts",
      "What people and agents know, tied to the code that it is about.",
      button("Add a fact", () => addFact([], refresh), "primary"),
    ),
    h("div.row.between", {}, switcher(TABS, tab, chooseTab), kind),
    list,
  );
}

async function fetchFacts(filters, kind, limit) {
  const projects = scopedSources() ?? [undefined];
  const pages = await Promise.all(
    projects.flatMap((project) => filters.map((filter) => get("facts", { ...filter, project, kind, limit }))),
  );
  const facts = pages.flatMap((page) => page.facts).sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  return { facts: await withLabels(facts.slice(0, limit)), total: pages.reduce((sum, page) => sum + page.total, 0) };
}

/** The facts with each link as `{id, label}`. A link that is not shown goes by its gid. */
async function withLabels(facts) {
  const known = [...new Set(facts.flatMap((fact) => fact.links.slice(0, LINKS_SHOWN)))].slice(0, MOST_SHOWN);
  const { nodes } = known.length ? await post("neighbourhood", { known, limit: 0 }) : { nodes: [] };
  const labels = new Map(nodes.map((node) => [node.id, node.label]));
  return facts.map((fact) => ({ ...fact, links: fact.links.map((id) => ({ id, label: labels.get(id) ?? gid(id) })) }));
}

function renderFacts(facts, tab, refresh) {
  if (facts.length) return facts.map((fact) => card(fact, refresh));
  if (tab === "review")
    return empty("Nothing needs review", "A fact comes here when the code that it is about changes or goes.");
  return empty(
    "No facts here yet",
    "Add one above. Agents add theirs as they work, and so can you, from a terminal:",
    'synaptide remember "We round each line." --kind decision',
  );
}

function card(fact, refresh) {
  const isPlanned = !fact.holds && Date.parse(fact.at) > Date.now();
  const hasEnded = fact.valid_until && !fact.holds && (Date.parse(fact.valid_until) <= Date.now() || !isPlanned);
  const hasHistory = fact.supersedes.length + fact.superseded_by.length > 0;
  const about = [fact.project, fact.author, day(fact.at)].filter(Boolean).join(" · ");
  const links = [
    ...fact.missing.map((id) => h("s", { title: `${id} has gone` }, gid(id))),
    ...fact.links.slice(0, LINKS_SHOWN).map(({ id, label }) => itemLink(id, label)),
    fact.links.length > LINKS_SHOWN && h("span", {}, `and ${fact.links.length - LINKS_SHOWN} more`),
  ];
  const act = (label, action, look = "quiet") => button(label, () => action(fact, refresh), look);
  return h(
    "article.card.stack",
    {},
    h(
      "div.row",
      {},
      badge(fact.kind, "fact"),
      fact.topic && badge(fact.topic),
      hasEnded && badge(`ended ${day(fact.valid_until)}`),
      isPlanned && !hasEnded && badge(`begins ${day(fact.at)}`),
      warnings(fact),
      h("span.muted.last", {}, about),
    ),
    fact.title && h("h2", {}, fact.title),
    h(hasEnded ? "p.text.muted" : "p.text", {}, shortened(fact.text, TEXT_LETTERS)),
    h(
      "div.row.between",
      {},
      h("div.chips", {}, links),
      h(
        "div.row.last",
        {},
        (fact.changed || fact.stale || fact.branch) && act("Still holds", confirm, "plain"),
        hasHistory && button("Timeline", () => showTimeline(fact.id), "quiet"),
        act("Re-link", relink, fact.stale ? "plain" : "quiet"),
        !hasEnded && act("Supersede", supersede),
        !hasEnded && act("Retire", retire),
        act("Forget", forget),
      ),
    ),
  );
}

function renderForgotten(items, refresh) {
  if (!items.length) return empty("Nothing is forgotten", "What you forget waits here, in case you want it back.");
  const rows = items.map((item) => [
    item.permanent ? h("span.muted", {}, "Erased for good") : (item.label ?? item.id),
    item.kind && badge(item.kind),
    moment(item.at),
    button(item.permanent ? "Allow again" : "Restore", () => restore(item, refresh)),
  ]);
  return h("div.card.flush", {}, table(["What", "Kind", "Forgotten", ""], rows));
}
