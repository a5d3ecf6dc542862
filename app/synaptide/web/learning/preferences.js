// A slider for each option, and the prefix that they give.

import { get, post, send } from "../api.js";
import { fill, h } from "../dom.js";
import { inPlainWords } from "../messages.js";
import { changing, form, panel } from "../parts.js";
import { scope } from "../place.js";
import { attempt, load, toast } from "../states.js";
import { mayWrite } from "../user.js";
import { capital, percent } from "../wording.js";

export function preferencesPanel() {
  const { user } = scope();
  const [sliders, drawn] = [h("div.dimensions"), h("div.row", { role: "status" })];
  const refresh = () =>
    load(
      sliders,
      () => get("preferences", { user }),
      ({ beliefs }) => Object.entries(beliefs).map(group),
    );
  let saving = Promise.resolve();

  function group([dimension, options]) {
    return h(
      "fieldset",
      {},
      h("legend.eyebrow", {}, capital(dimension)),
      options.map((info) => slider(dimension, info)),
    );
  }

  function slider(dimension, { option, mean }) {
    const shown = h("span.figure", { "aria-hidden": "true" }, percent(mean));
    const oninput = () => (shown.textContent = percent(input.value / 100));
    async function save() {
      try {
        await send("PATCH", "preferences", { body: { user, means: { [dimension]: { [option]: input.value / 100 } } } });
      } catch (error) {
        toast(await inPlainWords(error.message), { failed: true });
        refresh();
      }
    }
    // In turn, so that a held arrow key ends at its last value.
    const onchange = () => (saving = saving.then(save));
    const input = h("input", {
      type: "range",
      disabled: !mayWrite(),
      min: 1,
      max: 99,
      value: Math.round(mean * 100),
      "aria-label": option,
      oninput,
      onchange,
    });
    return h("label.slider", {}, h("span", {}, option), input, shown);
  }

  function draw({ app, focus }) {
    const moment = {
      user,
      app: app.trim() || undefined,
      focus: focus.trim() || undefined,
      hour: new Date().getHours(),
    };
    load(
      drawn,
      () => post("preferences/choose", moment),
      ({ prefix, choice }) => [h("code.prefix", {}, prefix), ratingOf(choice)],
      { retry: () => trial.requestSubmit() },
    );
  }

  /** The buttons stay until a rating is saved, so that one that failed can be given again. */
  function ratingOf(choice) {
    let isSaving = false;
    const rate = (useful) =>
      attempt(async () => {
        if (isSaving) return;
        isSaving = true;
        try {
          await post("preferences/feedback", { user, choice, useful });
        } finally {
          isSaving = false;
        }
        const hadFocus = rating.contains(document.activeElement);
        fill(rating, h("span.muted", {}, "Rated. Draw another to rate again."));
        if (hadFocus) rating.focus();
        refresh();
      });
    const buttons = [changing("Suits me", rate(true), "quiet"), changing("Not for me", rate(false), "quiet")];
    const rating = h("span", { tabindex: -1 }, buttons);
    return rating;
  }

  refresh();
  const condition = (name, example) =>
    h("input", { name, "aria-label": capital(name), placeholder: `${capital(name)}, such as ${example}` });
  const trial = form(
    "form.row",
    draw,
    condition("app", "editor"),
    condition("focus", "deep"),
    h("button", {}, "Draw a prefix"),
  );
  return panel(
    "Preferences",
    "One of each is drawn by weight, to make a prefix for prompts.",
    sliders,
    h("div.row", {}, trial, drawn),
  );
}
