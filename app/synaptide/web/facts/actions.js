// What can be done to a fact. Each action calls `done` once the brain has changed.

import { post } from "../api.js";
import { showForm } from "../dialog.js";
import { h } from "../dom.js";
import { field } from "../parts.js";
import { scope } from "../place.js";
import { attempt, toast } from "../states.js";
import { gid, moment } from "../wording.js";
import { linkPicker } from "./links.js";

export const KINDS = [
  "decision",
  "fact",
  "preference",
  "bugfix",
  "benchmark",
  "command",
  "session",
  "adr",
  "research",
  "note",
];

export function addFact(links, done) {
  writeFact("Add a fact", { kind: "decision" }, links, { project: scope().source }, done);
}

export function supersede(fact, done) {
  writeFact(
    "Supersede a fact",
    fact,
    fact.links,
    { project: fact.project, topic: fact.topic, supersedes: [fact.id] },
    done,
  );
}

function writeFact(heading, start, links, fixed, done) {
  const picker = linkPicker(links);
  const fields = [
    field("What holds, and why", h("textarea", { name: "text", rows: 5, required: true, autofocus: true }, start.text)),
    h(
      "div.row",
      {},
      field("Title (optional)", h("input", { name: "title", value: start.title, autocomplete: "off" })),
      field(
        "Kind",
        h(
          "select",
          { name: "kind" },
          KINDS.map((kind) => h("option", { selected: kind === start.kind }, kind)),
        ),
      ),
    ),
    start.expires_at &&
      h(
        "label.row",
        {},
        h("input", { type: "checkbox", name: "expires", checked: true }),
        `It still expires on ${moment(start.expires_at)}`,
      ),
    goneNote(start),
    picker.element,
  ];
  showForm(heading, "Remember", fields, async ({ text, title, kind, expires }) => {
    const { created, masked, warnings } = await post("remember", {
      ...fixed,
      expires_at: expires ? start.expires_at : undefined,
      text,
      kind,
      title: title.trim() || undefined,
      links: picker.ids(),
    });
    toast(
      (created ? "Remembered." : "That was known already.") +
        (masked.length ? ` A secret was masked: ${masked.join(", ")}.` : ""),
    );
    for (const warning of warnings) toast(warning);
    done();
  });
}

function goneNote({ missing = [] }) {
  return missing.length > 0 && h("p.note", {}, `Gone from the code: ${missing.map(gid).join(", ")}`);
}

export function relink(fact, done) {
  const picker = linkPicker(fact.links);
  showForm(
    "Re-link a fact",
    "Save links",
    [h("p.text", {}, fact.title ?? fact.text), goneNote(fact), picker.element],
    async () => {
      await post("relink", { ref: fact.id, links: picker.ids() });
      toast("Re-linked.");
      done();
    },
  );
}

export const forget = attempt(async (item, done) => {
  const { revived } = await post("forget", { ref: item.id });
  const again = revived.map(({ text }) => ` This holds again: ${text}`).join("");
  toast(`Forgotten.${again}`, { undo: () => restore(item, done) });
  done();
});

export const retire = attempt(async (fact, done) => {
  await post("retire", { ref: fact.id });
  toast("Retired.", { undo: () => post("retire", { ref: fact.id, undo: true }).then(done) });
  done();
});

export const restore = attempt(async (item, done) => {
  const { present } = await post("restore", { ref: item.id });
  toast(present ? "Restored." : "Allowed again. It returns when it is next synced or remembered.");
  done();
});

export const confirm = attempt(async (fact, done) => {
  await post("confirm", { ref: fact.id });
  toast("Confirmed.");
  done();
});
