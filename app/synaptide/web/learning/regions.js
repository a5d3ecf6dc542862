// A heat map of the cosines between regions.

import { get, send } from "../api.js";
import { h } from "../dom.js";
import { plainly } from "../messages.js";
import { changing, form, panel, table } from "../parts.js";
import { scope } from "../place.js";
import { attempt, empty, load, toast } from "../states.js";
import { mayWrite } from "../user.js";
import { percent } from "../wording.js";

export function regionsPanel() {
  const { user } = scope();
  const map = h("div.heat");
  const refresh = () => load(map, () => get("preferences/regions", { user }), render);
  const change = (regions) => send("PATCH", "preferences", { body: { user, regions } }).then(refresh);
  const isTaken = (name) => taken.some((other) => other.toLowerCase() === name.trim().toLowerCase());
  let taken = [];
  const add = attempt(async ({ name, text }) => {
    if (isTaken(name))
      throw new Error(`There is a region named “${name}” already. Remove it first, or choose another name.`);
    await change({ [name]: { text } });
    adding.reset();
  });
  const addProjects = attempt(async () => {
    const { sources } = await get("sources");
    const missing = sources.filter(({ source }) => !isTaken(source));
    if (!missing.length) return toast("Nothing was added: there is no project without a region.");
    await change(Object.fromEntries(missing.map(({ source }) => [source, { source }])));
  });

  function render({ names, cosines, nearest, notice }) {
    taken = names;
    if (!names.length) return empty("No regions yet", "Name two or more subjects below, to see how near they are.");
    const remove = (name) =>
      h(
        "button.quiet",
        {
          type: "button",
          disabled: !mayWrite(),
          "aria-label": `Remove ${name}`,
          onclick: attempt(() => change({ [name]: null })),
        },
        "Remove",
      );
    const rows = names.map((name, at) => [
      h("strong", {}, name),
      ...cosines[at].map(square),
      nearest[name],
      remove(name),
    ]);
    return [table(["", ...names, "Nearest", ""], rows), notice && h("p.note", {}, plainly(notice))];
  }

  const adding = form(
    "form.row",
    add,
    h("input", {
      name: "name",
      required: true,
      autocomplete: "off",
      "aria-label": "Region's name",
      placeholder: "Name",
    }),
    h("input.wide", {
      name: "text",
      required: true,
      autocomplete: "off",
      "aria-label": "Region's words",
      placeholder: "Words that describe it",
    }),
    h("button", { disabled: !mayWrite() }, "Add region"),
    changing("Add each project", addProjects, "quiet"),
  );
  refresh();
  return panel("Regions", "Named subjects and projects, compared by cosine.", map, adding);
}

function square(cosine) {
  if (cosine === null) return h("span.square", { title: "These cannot be compared" }, "–");
  return h("span.square", { style: { "--heat": percent(Math.max(0, cosine)) } }, cosine.toFixed(2));
}
