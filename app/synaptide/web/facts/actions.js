// What can be done to a fact. Each action calls `done` once the brain has changed.

import { getItem, post } from "../api.js";
import { showForm } from "../dialog.js";
import { h } from "../dom.js";
import { inPlainWords } from "../messages.js";
import { field } from "../parts.js";
import { attempt, toast } from "../states.js";
import { projectInHand, user } from "../user.js";
import { gid, moment, nameOf, shortened } from "../wording.js";
import { linkPicker } from "./links.js";

/** A fact of a list has its project beside its text, and one that was opened has it among its properties. */
const projectOf = (fact) => fact.project ?? fact.properties?.project ?? undefined;

export const KINDS = "decision fact preference bugfix benchmark command session adr research note".split(" ");

export function addFact(links, done, project = projectInHand()) {
  writeFact("Add a fact", { kind: "decision", project, links }, {}, done);
}

/** The new fact also takes the place of its `rivals`. */
export const supersede = attempt(async (fact, done, rivals = []) => {
  const { text } = fact.truncated ? await getItem(fact.id) : fact;
  const supersedes = [fact, ...rivals].map(({ id }) => id);
  writeFact(
    "Supersede a fact",
    { ...fact, text },
    { project: fact.project, topic: fact.topic, supersedes },
    done,
    rivals,
  );
});

function writeFact(heading, start, fixed, done, rivals = []) {
  const choice = (name, values, chosen, label = String) =>
    h(
      "select",
      { name },
      values.map((value) => h("option", { value, selected: value === chosen }, label(value))),
    );
  const projects = user.is_limited ? user.projects : ["", ...user.projects];
  const project = choice("project", projects, start.project ?? "", (name) => name || "Every project");
  const picker = linkPicker(start.links, () => (fixed.supersedes ? fixed.project : project.value) || undefined);
  const fields = [
    field("What holds, and why", h("textarea", { name: "text", rows: 5, required: true, autofocus: true }, start.text)),
    h(
      "div.row",
      {},
      field("Title (optional)", h("input", { name: "title", value: start.title, autocomplete: "off" })),
      field("Kind", choice("kind", KINDS, start.kind)),
      !fixed.supersedes && user.projects.length > 0 && field("It holds in", project),
    ),
    start.expires_at &&
      h(
        "label.row",
        {},
        h("input", { type: "checkbox", name: "expires", checked: true }),
        `It still expires on ${moment(start.expires_at)}`,
      ),
    rivals.length > 0 && h("p.note", {}, `It also takes the place of ${rivals.map(nameOf).join(" and ")}.`),
    goneNote(start),
    picker.element,
  ];
  showForm(heading, "Remember", fields, async ({ text, title, kind, expires, project }) => {
    const { created, masked, warnings } = await post("remember", {
      project: project || undefined,
      ...fixed,
      expires_at: expires ? start.expires_at : undefined,
      text,
      kind,
      title: title.trim() || undefined,
      links: await picker.ids(),
    });
    const said = [
      created ? "Remembered." : "That was known already.",
      masked.length > 0 && `A secret was masked: ${masked.join(", ")}.`,
      ...(await Promise.all(warnings.map(inPlainWords))),
    ];
    toast(said.filter(Boolean).join(" "));
    done();
  });
}

function goneNote({ missing = [], missing_names = {} }) {
  const names = missing.map((id) => missing_names[id] ?? gid(id));
  return missing.length > 0 && h("p.note", {}, `Gone from the code: ${names.join(", ")}`);
}

export function relink(fact, done) {
  const picker = linkPicker(fact.links, () => fact.project ?? projectInHand());
  const fields = [h("p.text", {}, shortened(fact.title ?? fact.text, 400)), goneNote(fact), picker.element];
  showForm("Re-link a fact", "Save links", fields, async () => {
    await post("relink", { ref: fact.id, links: await picker.ids() });
    toast(`Re-linked ${nameOf(fact)}.`);
    done();
  });
}

export const forget = attempt(async (item, done) => {
  const { revived } = await post("forget", { ref: item.id });
  const again = revived.map((fact) => ` This holds again: ${shortened(fact.text, 200)}`).join("");
  toast(`Forgot ${nameOf(item)}.${again}`, { undo: () => restore(item, done) });
  done();
});

export const retire = attempt(async (fact, done) => {
  const named = { ref: fact.id, source: projectOf(fact) };
  await post("retire", named);
  toast(`Retired ${nameOf(fact)}.`, { undo: () => post("retire", { ...named, undo: true }).then(() => done()) });
  done();
});

export const restore = attempt(async (item, done) => {
  const { present } = await post("restore", { ref: item.id });
  toast(present ? "Restored." : "Allowed again. It returns when it is next synced or remembered.");
  done();
});

export const confirm = attempt(async (fact, done, rivals = []) => {
  const { unlinked } = await post("confirm", {
    ref: fact.id,
    source: projectOf(fact),
    despite: rivals.map(({ id }) => id),
  });
  toast(`Confirmed ${nameOf(fact)}.${unlinked ? " It is no longer linked to the code that has gone." : ""}`);
  done();
});
