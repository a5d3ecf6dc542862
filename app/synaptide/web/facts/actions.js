// What can be done to a fact. Each action calls `done` once the brain has changed.

import { getItem, post } from "../api.js";
import { showForm } from "../dialog.js";
import { fill, h } from "../dom.js";
import { inPlainWords } from "../messages.js";
import { badge, field, warnings } from "../parts.js";
import { ruleTerms } from "../rules/terms.js";
import { attempt, toast } from "../states.js";
import { projectInHand, user } from "../user.js";
import { gid, moment, nameOf, shortened, stated } from "../wording.js";
import { evidenceOf } from "./evidence.js";
import { linkPicker } from "./links.js";

/** A fact of a list has its project beside its text, and one that was opened has it among its properties. */
const projectOf = (fact) => fact.project ?? fact.properties?.project ?? undefined;

export const KINDS = "decision fact preference bugfix benchmark command session adr research note".split(" ");

export function addFact(links, done, project = projectInHand()) {
  writeFact("Add a fact", { kind: "decision", project, links }, done);
}

/** The user chooses which of its `rivals` the new fact ends too. */
export const supersede = attempt(async (fact, done, rivals = []) => {
  const { text } = fact.truncated ? await getItem(fact.id) : fact;
  writeFact(
    fact.rule ? "Reword a rule" : "Supersede a fact",
    { ...fact, text },
    done,
    rivals.map((rival) => ({ ...rival })),
  );
});

/** If `start` has an id, the new fact takes its place, and keeps its project, its topic and its rule. */
function writeFact(heading, start, done, rivals = []) {
  const choice = (name, values, chosen, label = String) =>
    h(
      "select",
      { name },
      values.map((value) => h("option", { value, selected: value === chosen }, label(value))),
    );
  const projects = user.is_limited ? user.projects : ["", ...user.projects];
  const project = choice("project", projects, start.project ?? "", (name) => name || "Every project");
  const picker = linkPicker(start.links, () => (start.id ? start.project : project.value) || undefined);
  const endings = rivals.map(() => h("input", { type: "checkbox", checked: rivals.length === 1 }));
  const news = h("div.stack");
  const fields = [
    field("What holds, and why", h("textarea", { name: "text", rows: 5, required: true, autofocus: true }, start.text)),
    h(
      "div.row",
      {},
      field("Title (optional)", h("input", { name: "title", value: start.title, autocomplete: "off" })),
      field("Kind", choice("kind", KINDS, start.kind)),
      !start.id && user.projects.length > 0 && field("It holds in", project),
    ),
    start.expires_at &&
      h(
        "label.row",
        {},
        h("input", { type: "checkbox", name: "expires", checked: true }),
        `It still expires on ${stated(start.expires_at, moment)}`,
      ),
    start.rule && [h("p.muted", {}, "Its rule stays:"), ruleTerms(start.rule)],
    rivals.map((rival, at) => h("label.row.choice", {}, endings[at], `It also ends ${nameOf(rival)}`)),
    goneNote(start),
    picker.element,
    news,
  ];
  showForm(heading, "Remember", fields, async ({ text, title, kind, expires, project }) => {
    const ended = start.id ? [start, ...rivals.filter((_, at) => endings[at].checked)] : [];
    await checkAsShown(ended, news);
    const links = await picker.ids();
    const {
      id,
      created,
      masked,
      warnings: cautions,
    } = await post("remember", {
      project: (start.id ? start.project : project) || undefined,
      topic: start.topic ?? undefined,
      rule: start.rule,
      supersedes: ended.map(({ id }) => id),
      seen: ended.map(({ state }) => state),
      expires_at: expires ? start.expires_at : undefined,
      text,
      kind,
      title: title.trim() || undefined,
      links,
      finds_links: !picker.hasUnlinked(),
    });
    const said = [
      created ? "Remembered." : "That was known already.",
      masked.length > 0 && `A secret was masked: ${masked.join(", ")}.`,
      ...(await Promise.all(cautions.map(inPlainWords))),
    ];
    // Forgetting the new fact lets those that it ended hold again.
    const undo = created && (() => post("forget", { ref: id }).then(() => done()));
    toast(said.filter(Boolean).join(" "), { undo });
    done();
  });
}

/** Throws if one of these facts or its code has changed since the page showed it. Then `news` shows how it is now. */
async function checkAsShown(facts, news) {
  const latest = await Promise.all(facts.map(({ id }) => getItem(id)));
  const differing = latest.filter(({ state }, at) => state !== facts[at].state);
  if (!differing.length) return;
  const present = (fact) =>
    h(
      "div.finding.stack",
      { "data-id": fact.id },
      h("p.text", {}, shortened(fact.text, 400), " ", warnings(fact), !fact.holds && badge("has ended")),
      evidenceOf({ ...fact, links: fact.edges }, { isOpen: true }),
    );
  fill(news, differing.map(present));
  facts.forEach((fact, at) => (fact.state = latest[at].state));
  throw new Error(
    "Nothing was saved. The fact or its code has changed, and is now as shown above. Save again if you still mean it.",
  );
}

/** Settles a fact as it was shown. If it has changed since, nothing is done, the list shows it anew, and this gives null. */
async function settle(route, fact, done, more) {
  try {
    return await post(route, { ref: fact.id, source: projectOf(fact), seen: fact.state, ...more });
  } catch (error) {
    if (error.kind !== "not-as-seen") throw error;
    toast("Nothing was done. The fact or its code has changed since it was shown. Look again.", { failed: true });
    done();
    return null;
  }
}

const undoing = (route, fact, done) => () =>
  post(route, { ref: fact.id, source: projectOf(fact), undo: true }).then(() => done());

function goneNote({ missing = [], missing_names = {} }) {
  const names = missing.map((id) => missing_names[id] ?? gid(id));
  return missing.length > 0 && h("p.note", {}, `Gone from the code: ${names.join(", ")}`);
}

export function relink(fact, done) {
  const picker = linkPicker(fact.links, () => fact.project ?? projectInHand());
  const [shown, news] = [{ ...fact }, h("div.stack")];
  const fields = [h("p.text", {}, shortened(fact.title ?? fact.text, 400)), goneNote(fact), picker.element, news];
  showForm("Re-link a fact", "Save links", fields, async () => {
    const links = await picker.ids();
    if (!links.length)
      throw new Error("Choose what the fact is about now. If it is about nothing any more, retire it.");
    await checkAsShown([shown], news);
    await post("relink", { ref: fact.id, links, seen: shown.state });
    toast(`Re-linked ${nameOf(fact)}.`, { undo: undoing("relink", fact, done) });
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
  if (!(await settle("retire", fact, done))) return;
  toast(`Retired ${nameOf(fact)}.`, { undo: undoing("retire", fact, done) });
  done();
});

export const restore = attempt(async (item, done) => {
  const { present } = await post("restore", { ref: item.id });
  toast(present ? "Restored." : "Allowed again. It returns when it is next synced or remembered.");
  done();
});

export const confirm = attempt(async (fact, done, rivals = []) => {
  const confirmed = await settle("confirm", fact, done, { despite: rivals.map(({ id }) => id) });
  if (!confirmed) return;
  const unlinked = confirmed.unlinked ? " It is no longer linked to the code that has gone." : "";
  toast(`Confirmed ${nameOf(fact)}.${unlinked}`, { undo: undoing("confirm", fact, done) });
  done();
});
