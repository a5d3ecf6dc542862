import { get, send } from "../api.js";
import { showForm } from "../dialog.js";
import { h } from "../dom.js";
import { plainly } from "../messages.js";
import { changing, form, longText, panel } from "../parts.js";
import { scope } from "../place.js";
import { attempt, load } from "../states.js";
import { mayWrite } from "../user.js";
import { nameOf } from "../wording.js";

const GOAL_LETTERS = 600;

export function lighthousePanel() {
  const body = h("div.stack");
  const refresh = () => load(body, () => get("lighthouse", scope()), render);
  const pin = attempt(({ goal }) => send("PUT", "lighthouse", { body: { ...scope(), goal } }).then(refresh));
  const unpinIn = (source) => send("DELETE", "lighthouse", { query: { ...scope(), source } });
  const unpin = attempt(async () => {
    const { lighthouse } = await unpinIn(scope().source);
    refresh();
    if (!lighthouse) return;
    const question = h("p", {}, `${nameOf(lighthouse)} is pinned for all projects, so it shows here too.`);
    showForm("Unpin it everywhere?", "Unpin for all projects", [question], () => unpinIn(undefined).then(refresh));
  });

  function render({ goal, notice }) {
    const drift = notice
      ? h("p.note", {}, plainly(notice))
      : h("p.muted", {}, "Briefs say when the work drifts from it.");
    return [goal ? pinned(goal) : pinning(), drift];
  }

  function pinned(goal) {
    return h("div.row.between.beacon", {}, longText("span.text", goal, GOAL_LETTERS), changing("Unpin", unpin));
  }

  function pinning() {
    const goal = h("input.wide", {
      name: "goal",
      required: true,
      autocomplete: "off",
      "aria-label": "Goal",
      placeholder: "Ship offline mode by March",
    });
    return form("form.row", pin, goal, h("button", { disabled: !mayWrite() }, "Pin"));
  }

  refresh();
  return panel("Lighthouse", "The goal that you work toward.", body);
}
