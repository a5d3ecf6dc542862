// The check of the working tree or of a branch. What it finds can be settled here.

import { getItem, post, unlessUnnamed } from "../api.js";
import { h } from "../dom.js";
import { asFact } from "../facts/card.js";
import { follow } from "../live.js";
import { field, form, heading } from "../parts.js";
import { mark, scope } from "../place.js";
import { keepingThePlace } from "../reading-place.js";
import { empty, load } from "../states.js";
import { projectInHand } from "../user.js";
import { renderFindings } from "./findings.js";

const LISTED = 100;

/**
 * @param {{base?: string}} options `base` is the branch or the commit to compare with.
 * @param {AbortSignal} signal
 */
export function changePage({ base }, signal) {
  const source = projectInHand();
  const title = heading("This change", "The rules, facts, code and tests that your change affects.");
  if (!source)
    return h("div.page.narrow", {}, title, empty("Choose a project", "A change belongs to one. Pick it above."));

  const findings = h("div.stack");
  const render = keepingThePlace(findings, (/** @type {import("./findings.js").Checked} */ checked) =>
    renderFindings(checked, base, () => refresh()),
  );
  /** @type {(how?: object) => Promise<void>} */
  const refresh = (how) => load(findings, () => fetchCheck(source, base), render, how);

  /** @param {{base: string}} typed */
  function compare(typed) {
    base = typed.base.trim() || undefined;
    mark("change", { base });
    refresh();
  }

  const input = h("input.code", { name: "base", value: base, autocomplete: "off" });
  const label = "Compare with a branch or a commit. Leave it empty for what is not committed.";
  refresh();
  follow(signal, refresh);
  // A commit or a stash in a terminal can change the difference and leave the brain as it was.
  addEventListener("focus", () => refresh({ quietly: true }), { signal });
  const choice = form("form.row.bottom", compare, field(label, input), h("button", {}, "Check"));
  return h("div.page.narrow", {}, title, choice, findings);
}

/**
 * Returns the check, with each of its facts and rules whole, so that it can be settled as it is shown.
 * @param {string} source
 * @param {string | undefined} base
 */
async function fetchCheck(source, base) {
  const checked = await post("check", { source, base, user: scope().user, limit: LISTED });
  const ids = new Set([...checked.facts, ...checked.broken].map(({ id }) => id));
  const items = await Promise.all([...ids].map((id) => getItem(id).catch(unlessUnnamed)));
  return { ...checked, whole: items.filter(Boolean).map(asFact) };
}
