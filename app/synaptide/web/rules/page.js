// The rules that bind, each with what it has caught.

import { get } from "../api.js";
import { h } from "../dom.js";
import { retire, supersede } from "../facts/actions.js";
import { factBody, withLabels } from "../facts/card.js";
import { follow } from "../live.js";
import { changing, heading, itemLink, section } from "../parts.js";
import { scope } from "../place.js";
import { keepingThePlace } from "../reading-place.js";
import { empty, load } from "../states.js";
import { count, moment } from "../wording.js";
import { addRule } from "./editor.js";

/**
 * @typedef {{was_refused: boolean, file: string, times: number, at: string}} Catch
 * @typedef {{fact: {id: string}, caught: Catch[]}} RuleInUse
 */

/**
 * @param {object} _ The page has no options.
 * @param {AbortSignal} signal
 */
export function rulesPage(_, signal) {
  const list = h("div.stack");
  const done = () => refresh();
  const render = keepingThePlace(list, (/** @type {RuleInUse[]} */ rules) =>
    rules.length
      ? rules.map((rule) => card(rule, done))
      : empty(
          "No rules yet",
          "Add one above. From a terminal it is:",
          'synaptide remember "Use uv add, or the lock file drifts." --never-run "pip install"',
        ),
  );
  /** @type {(how?: object) => Promise<void>} */
  const refresh = (how) => load(list, fetchRules, render, how);
  refresh();
  follow(signal, refresh);
  const about = "What agents must never write, import, edit or run. They are refused, or told at once.";
  const adding = changing("Add a rule", () => addRule(done), "primary");
  return h("div.page.narrow", {}, heading("Rules", about, adding), list);
}

/** @returns {Promise<RuleInUse[]>} */
async function fetchRules() {
  /** @type {{rules: RuleInUse[]}} */
  const { rules } = await get("rules", { source: scope().source });
  const facts = await withLabels(rules.map(({ fact }) => fact));
  return rules.map((rule, place) => ({ ...rule, fact: facts[place] }));
}

/**
 * @param {RuleInUse} rule
 * @param {() => unknown} done
 */
function card({ fact, caught }, done) {
  return h(
    "article.card.stack",
    { "data-id": fact.id, tabindex: -1 },
    factBody(fact),
    section(
      "What it has caught",
      caught.length ? h("ul", {}, caught.map(renderCatch)) : h("p.muted", {}, "No agent has broken it yet."),
    ),
    h(
      "div.row.end",
      {},
      changing("Reword", () => supersede(fact, done), "quiet"),
      changing("Retire", () => retire(fact, done), "quiet"),
    ),
  );
}

/** @param {Catch} entry */
function renderCatch({ was_refused, file, times, at }) {
  const what = was_refused
    ? "Refused a command or an edit"
    : ["Told of a breach", file && [" in ", itemLink(file, file)]];
  const when = times > 1 ? `${count(times, "time")}, last on ${moment(at)}` : moment(at);
  return h("li", {}, what, h("span.muted", {}, ` · ${when}`));
}
