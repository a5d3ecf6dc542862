// The facts that hold, those that once held, and the forgotten.

import { get } from "../api.js";
import { h } from "../dom.js";
import { follow } from "../live.js";
import { MOST_AT_ONCE, Pager } from "../pager.js";
import { badge, changing, heading, searchField, switcher, table } from "../parts.js";
import { mark, note, scope } from "../place.js";
import { keepingThePlace } from "../reading-place.js";
import { empty, load } from "../states.js";
import { gid, moment } from "../wording.js";
import { KINDS, addFact, restore } from "./actions.js";
import { factActions, factBody, withLabels } from "./card.js";
import { evidenceOf } from "./evidence.js";

const PAGE = 50;
const TABS = { current: "Current", history: "With history", forgotten: "Forgotten" };

export function factsPage(options, signal) {
  const asked = { tab: Object.hasOwn(TABS, options.tab) ? options.tab : "current", q: options.q, kind: options.kind };
  const pager = new Pager(PAGE, refresh, Infinity);
  const list = h("div.stack");
  const search = searchField("Search the facts", asked.q, (q) => narrow({ q }, note));
  const kind = h(
    "select",
    { "aria-label": "Kind of fact", onchange: () => narrow({ kind: kind.value }, mark) },
    h("option", { value: "" }, "Every kind"),
    KINDS.map((name) => h("option", { selected: name === asked.kind }, name)),
  );
  const done = () => refresh();

  function refresh(how) {
    const isForgotten = (kind.hidden = search.hidden = asked.tab === "forgotten");
    const [fetching, render] = isForgotten ? [fetchForgotten, renderForgotten] : [fetchFacts, renderFacts];
    const shown = ({ items, total }) => [render(items, done, asked), pager.moreButton(total)];
    return load(list, () => fetching(pager.limit, asked), keepingThePlace(list, shown), how);
  }

  function narrow(change, noting) {
    noting("facts", Object.assign(asked, change));
    pager.reset();
    refresh();
  }

  refresh();
  follow(signal, refresh);
  return h(
    "div.page.narrow",
    {},
    heading(
      "Facts",
      "What people and agents know, tied to the code that it is about.",
      changing("Add a fact", () => addFact([], done), "primary"),
    ),
    h(
      "div.row",
      {},
      switcher(TABS, asked.tab, (tab) => narrow({ tab }, mark)),
      search,
      kind,
    ),
    list,
  );
}

async function fetchFacts(limit, { tab, q, kind }) {
  const filter = { within: scope().source, history: tab === "history", words: q || undefined, kind: kind || undefined };
  const items = [];
  for (let cursor; ;) {
    const page = await get("facts", {
      ...filter,
      conflicts: true,
      cursor,
      limit: Math.min(limit - items.length, MOST_AT_ONCE),
    });
    items.push(...(await withLabels(page.facts)));
    if (!(cursor = page.next) || items.length >= limit) return { items, total: page.total };
  }
}

async function fetchForgotten(limit) {
  const items = [];
  for (;;) {
    const range = { offset: items.length, limit: Math.min(limit - items.length, MOST_AT_ONCE) };
    const { forgotten, total } = await get("forgotten", { ...range, within: scope().source });
    items.push(...forgotten);
    if (items.length >= Math.min(limit, total)) return { items, total };
  }
}

function renderFacts(facts, done, { q, kind, tab }) {
  const card = (fact) =>
    h(
      "article.card.stack",
      { "data-id": fact.id, tabindex: -1 },
      factBody(fact),
      evidenceOf(fact),
      factActions(fact, done),
    );
  if (facts.length) return facts.map(card);
  const ended = tab === "current" ? " Those that have ended are under “With history”." : "";
  if (q || kind) return empty("No fact matches", `Try fewer words, or every kind.${ended}`);
  return empty(
    tab === "current" ? "No fact holds here" : "No facts here yet",
    `Add one above.${ended} Agents add theirs as they work, and so can you, from a terminal:`,
    'synaptide remember "We round each line." --kind decision',
  );
}

function renderForgotten(items, done) {
  if (!items.length) return empty("Nothing is forgotten here", "What you forget waits here, in case you want it back.");
  const rows = items.map((item) => [
    item.permanent ? h("span.muted", {}, "Erased for good") : (item.label ?? gid(item.id)),
    item.kind && badge(item.kind),
    moment(item.at),
    changing(item.permanent ? "Allow again" : "Restore", () => restore(item, done)),
  ]);
  return h("div.card.flush", {}, table(["What", "Kind", "Forgotten", ""], rows));
}
