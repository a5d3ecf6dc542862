// The dialog in which a rule is written, and tried on today's code before it is saved.

import { post } from "../api.js";
import { showForm } from "../dialog.js";
import { fill, h } from "../dom.js";
import { plainly } from "../messages.js";
import { button, field } from "../parts.js";
import { load, toast } from "../states.js";
import { projectInHand, user } from "../user.js";
import { count, number } from "../wording.js";
import { PATTERNS } from "./terms.js";

const OF_COMMANDS = "It looks at the commands that agents run, so there is nothing to try in the code.";

/** @typedef {{files: number, matches: number, examples: string[], warnings: string[]}} Trial */

/** @param {() => unknown} done Is called once the rule is stored. */
export function addRule(done) {
  const options = user.projects.map((name) => h("option", { selected: name === projectInHand() }, name));
  const project = h("select", { name: "project" }, options);
  const neverEdit = h("input", { type: "checkbox" });
  const boxes = PATTERNS.map(({ example }) =>
    h("textarea.code", { rows: 1, spellcheck: "false", placeholder: example }),
  );
  const trial = h("div.stack", { role: "status" });

  function typedRule() {
    const linesOf = (/** @type {string} */ text) => text.split("\n").filter((line) => line.trim());
    const lists = PATTERNS.map(({ name }, place) => [name, linesOf(boxes[place].value)]);
    const rule = { ...Object.fromEntries(lists), never_edit: neverEdit.checked };
    const saysSomething = neverEdit.checked || PATTERNS.some(({ name }) => name !== "paths" && rule[name].length);
    if (!saysSomething)
      throw new Error("Say what must never be written, imported, run or edited, or what must change too.");
    return rule;
  }

  function tryIt() {
    const asking = async () => {
      const rule = typedRule();
      return { rule, ...(await post("rules/trial", { source: project.value, rule })) };
    };
    load(trial, asking, renderTrial);
  }

  const fields = h(
    "div.stack",
    { oninput: () => fill(trial) },
    h("p.muted", {}, "Fill in what applies, with one pattern to a line. Files are written as in a .gitignore."),
    PATTERNS.map(({ name, label }, place) => [
      field(label, boxes[place]),
      name === "paths" && h("label.row", {}, neverEdit, "Never edit those files"),
    ]),
    user.projects.length > 0 && [
      h("div.row.bottom", {}, field("It holds in", project), button("Try it on today's code", tryIt)),
      trial,
    ],
  );
  const reason = field("The rule, and why", h("textarea", { name: "text", rows: 2, required: true, autofocus: true }));
  showForm("Add a rule", "Save the rule", [reason, fields], async (/** @type {{text: string}} */ { text }) => {
    const fact = { text, kind: "decision", project: project.value || undefined, rule: typedRule() };
    const { created, warnings } = await post("remember", fact);
    toast(
      [created ? "The rule holds from now on." : "That rule was known already.", ...warnings.map(plainly)].join(" "),
    );
    done();
  });
}

/** @param {Trial & {rule: Record<string, string[]>}} trial */
function renderTrial({ rule, files, matches, examples, warnings }) {
  const looksAtLines = rule.never_write.length + rule.never_import.length > 0;
  const looksAtFiles = looksAtLines || rule.never_edit || rule.never_run.length === 0;
  const found = matches
    ? ` It matches ${count(matches, "line")} there. Those may stay, since only new lines break a rule.`
    : " It matches no line there today.";
  const unlisted = matches - examples.length;
  const places = [...examples, ...(unlisted > 0 ? [`and ${number(unlisted)} more`] : [])];
  return [
    h("p", {}, looksAtFiles ? `It covers ${count(files, "file")}.` : OF_COMMANDS, looksAtLines && found),
    h(
      "ul.where",
      {},
      places.map((place) => h("li", {}, place)),
    ),
    warnings.map((warning) => h("p.note", {}, plainly(warning))),
  ];
}
