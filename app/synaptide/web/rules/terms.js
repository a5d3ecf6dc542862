// The parts of a rule, in the words of the page.

import { h } from "../dom.js";

/** @typedef {Record<string, string[] | boolean>} Rule */

/** The parts that are lists of patterns, in the order of the form. */
export const PATTERNS = [
  { name: "paths", label: "Only in these files", said: "In", example: "src/**" },
  { name: "never_write", label: "Never write (a regular expression)", said: "Never write", example: "\\bprint\\(" },
  { name: "never_import", label: "Never import (files or a package)", said: "Never import", example: "src/legacy/**" },
  { name: "never_run", label: "Never run (a command's first words)", said: "Never run", example: "pip install" },
  { name: "also_change", label: "Also change (files)", said: "Also change", example: "CHANGELOG.md" },
];

/**
 * Returns a list of what the rule forbids and demands.
 * @param {Rule} rule
 */
export function ruleTerms(rule) {
  const lines = PATTERNS.map(({ name, said }) => {
    const patterns = rule[name];
    if (!Array.isArray(patterns)) return null;
    const listed = patterns.map((pattern, place) => [place > 0 && ", ", h("code", {}, pattern)]);
    return h("li", {}, `${said} `, listed);
  });
  const neverEdit = rule.never_edit && h("li", {}, rule.paths ? "Never edit those files" : "Never edit any file");
  return h("ul.terms", {}, lines, neverEdit);
}
