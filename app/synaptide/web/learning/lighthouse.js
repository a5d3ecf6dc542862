import { get, send } from "../api.js";
import { h } from "../dom.js";
import { button, form, panel } from "../parts.js";
import { scope } from "../place.js";
import { attempt, load } from "../states.js";

export function lighthousePanel() {
  const body = h("div");
  const refresh = () => load(body, () => get("lighthouse", scope()), render);
  const pin = attempt(({ goal }) => send("PUT", "lighthouse", { body: { ...scope(), goal } }).then(refresh));
  const unpin = attempt(() => send("DELETE", "lighthouse", { query: scope() }).then(refresh));

  function render({ lighthouse }) {
    if (lighthouse)
      return h("div.row.between.beacon", {}, h("span.text", {}, lighthouse.label), button("Unpin", unpin));
    const goal = h("input.wide", {
      name: "goal",
      required: true,
      autocomplete: "off",
      "aria-label": "Goal",
      placeholder: "Ship offline mode by March",
    });
    return form("form.row", pin, goal, h("button", {}, "Pin"));
  }

  refresh();
  return panel("Lighthouse", "The goal that you pin. Briefs say when the work drifts from it.", body);
}
