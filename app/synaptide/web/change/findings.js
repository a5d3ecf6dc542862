// What a check has found. That which needs a decision comes first.

import { h } from "../dom.js";
import { retire } from "../facts/actions.js";
import { factActions, factBody } from "../facts/card.js";
import { evidenceOf } from "../facts/evidence.js";
import { markdown } from "../markdown.js";
import { plainly } from "../messages.js";
import { badge, changing, folded, itemLink, panel } from "../parts.js";
import { empty } from "../states.js";
import { count, place } from "../wording.js";

/**
 * @typedef {{id: string, name: string, file: string, line: number | null, resolved: boolean}} Related
 * @typedef {{id: string, file: string, line: number | null, how: string, allowed?: string}} Breach
 * @typedef {{commit: string, subject: string, file: string, message: string, is_revert: boolean}} Undone
 * @typedef {{file: string, of: string, together: number}} Companion
 * @typedef {{id: string, stale: boolean, changed: boolean, nearby: boolean, links: unknown[], missing: unknown[]}} Fact
 * @typedef {object} Checked
 * @property {Related[]} changed
 * @property {Related[]} reached
 * @property {Related[]} tests
 * @property {string[]} test_commands
 * @property {Record<string, string[]>} dangling
 * @property {{id: string}[]} facts
 * @property {Breach[]} broken
 * @property {Undone[]} undoes
 * @property {Companion[]} companions
 * @property {string[]} incomplete
 * @property {Fact[]} whole The facts and the rules that the other lists name.
 */

const HASH_LETTERS = 10;
const MESSAGE_LETTERS = 600;
const EXCUSING = "Mend the line, or end it with the comment “synaptide: allow” and your reason.";

/**
 * @param {Checked} checked
 * @param {string | undefined} base
 * @param {() => unknown} done Is called when something has been settled.
 */
export function renderFindings(checked, base, done) {
  const { changed, reached, tests, broken, undoes, companions, whole } = checked;
  const rules = whole.filter(({ id }) => broken.some((breach) => breach.id === id));
  const facts = whole.filter(({ id }) => checked.facts.some((fact) => fact.id === id));
  const dangling = Object.entries(checked.dangling);
  if (![changed, broken, undoes, facts, dangling].some((list) => list.length)) {
    const advice = base
      ? `This checkout has no change since ${base}.`
      : "Edit a file, or name a branch to compare with.";
    return empty("Nothing has changed", advice);
  }
  const toSettle = [
    [rules.filter(({ id }) => broken.some((breach) => breach.id === id && !breach.allowed)), "broken rule"],
    [undoes, "undone commit"],
    [facts.filter(({ stale, changed }) => stale || changed), "marked fact"],
    [dangling, "removed name"],
  ].flatMap(([list, noun]) => (list.length ? [count(list.length, noun)] : []));
  return [
    h("h2.eyebrow", { role: "status" }, toSettle.join(", ") || "Nothing needs a decision"),
    group(
      "Rules that it breaks",
      EXCUSING,
      rules.map((rule) => brokenRule(rule, broken, done)),
    ),
    group("Commits that it undoes", "Read why they were made, before you keep this.", undoes.map(undone)),
    group(
      "Facts",
      "They rest on what has changed. Agents are told a marked one with a warning.",
      facts.map((fact) => affectedFact(fact, done)),
    ),
    listed("Removed, but still mentioned", "These names are no longer defined.", dangling.map(danglingName)),
    listed("Often changed too", "This change leaves these files as they are.", companions.map(companion)),
    listed("It changes", "The symbols and files that differ.", changed.map(related)),
    listed("Code that depends on it", "The nearest first.", reached.map(related)),
    group("Tests that reach it", "The command runs the nearest.", [
      ...checked.test_commands.map((command) => h("pre.command", { tabindex: 0 }, command)),
      ...(tests.length ? [folded("tests", tests.map(related))] : []),
    ]),
    checked.incomplete.map((doubt) => h("p.note", {}, plainly(doubt))),
  ];
}

/** @type {(title: string, about: string, entries: unknown[]) => unknown} */
const group = (title, about, entries) => entries.length > 0 && panel(title, about, h("div.stack", {}, entries));
/** @type {(title: string, about: string, rows: unknown[]) => unknown} */
const listed = (title, about, rows) => rows.length > 0 && panel(title, about, folded(title, rows));
/** @type {(id: string, ...parts: unknown[]) => unknown} */
const finding = (id, ...parts) => h("article.finding.stack", { "data-id": id, tabindex: -1 }, parts);

/**
 * @param {Fact} rule
 * @param {Breach[]} breaches
 * @param {() => unknown} done
 */
function brokenRule(rule, breaches, done) {
  const lines = breaches
    .filter(({ id }) => id === rule.id)
    .map((breach) =>
      h(
        "li",
        {},
        itemLink(place(breach), place(breach)),
        markdown(breach.how, MESSAGE_LETTERS),
        breach.allowed && h("p", {}, badge("allowed", "good"), ` ${breach.allowed}`),
      ),
    );
  const retiring = changing("Retire the rule", () => retire(rule, done), "quiet");
  return finding(rule.id, factBody(rule), h("ul.breaches", {}, lines), h("div.row.end", {}, retiring));
}

/**
 * @param {Fact} fact
 * @param {() => unknown} done
 */
function affectedFact(fact, done) {
  const evidence = evidenceOf(fact, { isOpen: fact.stale || fact.changed });
  return finding(fact.id, factBody(fact), evidence, factActions(fact, done));
}

/** @param {Undone} commit */
function undone({ commit, subject, file, message, is_revert }) {
  const what = is_revert ? " does again what this commit reverted:" : " takes out the fix that this commit made:";
  return finding(
    commit,
    h("p", {}, itemLink(file, file), what),
    h(
      "div.commit",
      {},
      h("p", {}, h("code", {}, commit.slice(0, HASH_LETTERS)), ` ${subject}`),
      message && markdown(message, MESSAGE_LETTERS),
    ),
  );
}

/** @param {[string, string[]]} entry */
function danglingName([name, files]) {
  const links = files.map((file, at) => [at > 0 && ", ", itemLink(file, file)]);
  return h("li", {}, h("code", {}, name), " in ", links);
}

/** @param {Companion} entry */
function companion({ file, of, together }) {
  return h("li", {}, itemLink(file, file), h("span.muted", {}, ` went with ${of} ${count(together, "time")}`));
}

/** @param {Related} entry */
function related(entry) {
  const guess = !entry.resolved && [" ", badge("by name only")];
  const where = entry.name !== entry.file && h("span.where", {}, ` ${place(entry)}`);
  return h("li", {}, itemLink(entry.id, entry.name), guess, where);
}
