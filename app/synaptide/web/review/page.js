// One queue of the facts that need a person, each with what has happened to it.

import { get } from "../api.js";
import { commit, difference } from "../code.js";
import { h } from "../dom.js";
import { confirm, relink, retire, supersede } from "../facts/actions.js";
import { factBody, withLabels } from "../facts/card.js";
import { evidenceOf } from "../facts/evidence.js";
import { follow } from "../live.js";
import { Pager } from "../pager.js";
import { badge, changing, heading, itemLink } from "../parts.js";
import { scope } from "../place.js";
import { keepingThePlace } from "../reading-place.js";
import { empty, load } from "../states.js";
import { count } from "../wording.js";

const PAGE = 20;
const STEPS = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

export function reviewPage(_, signal) {
  const list = h("div.stack");
  const cards = () => [...list.querySelectorAll("article")];
  const pager = new Pager(PAGE, refresh);

  function refresh(how) {
    const render = ({ items, total }) =>
      total
        ? [
            h("h2.eyebrow", { role: "status" }, `${count(total, "fact")} to review`),
            items.map((item, at) => card(item, () => goOn(at))),
            pager.moreButton(total),
          ]
        : empty("Nothing needs review", "A fact comes here when its code changes or goes, or another contradicts it.");
    return load(list, () => fetchQueue(pager.limit), keepingThePlace(list, render), how);
  }

  /** After the user has settled one, the keys act on the next. After an agent has, they act on none. */
  async function goOn(at) {
    await refresh();
    (cards()[at] ?? cards().at(-1))?.focus();
  }

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, dialog"))
      return;
    const current = event.target.closest("article");
    if (STEPS[event.key] && !event.target.closest("pre")) {
      event.preventDefault();
      cards()[current ? cards().indexOf(current) + STEPS[event.key] : 0]?.focus();
    } else if (current && /^[a-z]$/.test(event.key)) {
      const action = current.querySelector(`[aria-keyshortcuts="${event.key}"]`);
      if (action) event.preventDefault();
      if (!event.repeat && list.ariaBusy !== "true") action?.click();
    }
  }

  addEventListener("keydown", onkeydown, { signal });
  refresh().then(() => signal.aborted || document.activeElement.matches("input, select") || cards()[0]?.focus());
  follow(signal, refresh);
  const keys = "J and K move through the queue, and the letter on a button presses it.";
  return h("div.page.narrow", {}, heading("Review", `Agents are told these facts with a warning. ${keys}`), list);
}

async function fetchQueue(limit) {
  const { items, total } = await get("review", { source: scope().source, limit });
  const facts = await withLabels(items.flatMap(({ fact, rivals }) => [fact, ...rivals]));
  const labelled = ({ id }) => facts.find((fact) => fact.id === id);
  return {
    total,
    items: items.map((item) => ({ ...item, fact: labelled(item.fact), rivals: item.rivals.map(labelled) })),
  };
}

function card({ fact, changes, rivals }, done) {
  function keyed(key, label, action, look) {
    const made = changing([label, h("kbd", { "aria-hidden": "true" }, key.toUpperCase())], action, look);
    made.ariaKeyShortcuts = key;
    return made;
  }
  function rival(other, at) {
    const retiring = ["Retire that one", () => retire(other, done), "plain"];
    return h(
      "section.rival.stack",
      {},
      h("h3.eyebrow", {}, "It may contradict"),
      factBody(other),
      h("div.row.end", {}, at ? changing(...retiring) : keyed("o", ...retiring)),
    );
  }
  return h(
    "article.card.stack.review",
    { "data-id": fact.id, tabindex: 0 },
    factBody(fact, rivals.length > 0 && badge("conflict", "warn")),
    changes.map(change),
    evidenceOf(fact, { withDifferences: false }),
    rivals.map(rival),
    h(
      "div.row.end",
      {},
      keyed("c", rivals.length ? "Both hold" : "Still holds", () => confirm(fact, done, rivals)),
      keyed("s", "Supersede", () => supersede(fact, done, rivals)),
      keyed("l", "Re-link", () => relink(fact, done)),
      keyed("r", "Retire", () => retire(fact, done)),
    ),
  );
}

function change({ id, name, file, is_gone, diff, commits }) {
  const where = file && file !== name && ` in ${file}`;
  return h(
    "section.stack",
    {},
    h("h3.where", {}, is_gone ? name : itemLink(id, name), where, is_gone ? " has gone" : " has changed"),
    diff ? difference(diff) : h("p.note", {}, "Its earlier lines were not kept, so the difference cannot be shown."),
    commits.length > 0 && h("h3.eyebrow", {}, is_gone ? "Later commits to its file" : "Changed by"),
    commits.map((each) => commit(is_gone ? { ...each, lines: undefined } : each)),
    !commits.length && !is_gone && h("p.muted", {}, "No commit is known for this. It may not be committed yet."),
  );
}
