// The user's own past tasks, by day.

import { get, post } from "../api.js";
import { showForm } from "../dialog.js";
import { h } from "../dom.js";
import { follow } from "../live.js";
import { markdown } from "../markdown.js";
import { Pager } from "../pager.js";
import { changing, heading, longText, searchField } from "../parts.js";
import { note, scope } from "../place.js";
import { keepingThePlace } from "../reading-place.js";
import { empty, load, toast } from "../states.js";
import { count, day, nameOf } from "../wording.js";

const PAGE = 50;
const TEXT_LETTERS = 600;

export function journalPage({ q }, signal) {
  const list = h("div.stack");
  const pager = new Pager(PAGE, refresh);

  function refresh(how) {
    const fetching = () => get("journal", { ...scope(), query: q || undefined, limit: pager.limit });
    return load(list, fetching, keepingThePlace(list, render), how);
  }

  function render({ tasks, total }) {
    if (!tasks.length && q) return empty("No task matches", "Try other words.");
    if (!tasks.length)
      return empty(
        "No tasks here yet",
        "What you ask your agents is noted once you turn it on:",
        "synaptide init --journal",
      );
    const days = Map.groupBy(
      tasks.toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at)),
      ({ at }) => day(at),
    );
    return [
      [...days].map(([name, own]) => [h("h2.eyebrow", {}, name), own.map((task) => card(task, erase))]),
      total > pager.limit && (pager.moreButton(total) ?? h("p.note", {}, "Search finds the older tasks.")),
    ];
  }

  function erase(what, which) {
    const warning = h("p", {}, `This erases ${what} for good, from the brain's own backups too.`);
    showForm("Erase from the journal", "Erase for good", [warning], async () => {
      const { erased } = await post("journal/erase", { user: scope().user, ...which });
      toast(`Erased ${count(erased, "task")}.`);
      refresh();
    });
  }

  function narrow(words) {
    note("journal", { q: (q = words) });
    refresh();
  }

  refresh();
  follow(signal, refresh);
  const { source } = scope();
  const eraseAll = () => erase(`all your tasks in ${source ?? "every project"}`, { everything: true, source });
  return h(
    "div.page.narrow",
    {},
    heading(
      "Journal",
      "What you asked your agents, and what came of it. Only you see it.",
      changing("Erase all", eraseAll),
    ),
    h("div.row", {}, searchField("Search the journal", q, narrow)),
    list,
  );
}

function card(task, erase) {
  const time = new Date(task.at).toLocaleTimeString(undefined, { timeStyle: "short" });
  const fix = ({ failed, worked }) =>
    h("p", {}, h("code", {}, failed), " failed, and ", h("code", {}, worked), " worked.");
  return h(
    "article.card.stack",
    { "data-id": task.id, tabindex: -1 },
    h(
      "div.row.between",
      {},
      h("span.muted", {}, [time, task.source, task.branch].filter(Boolean).join(" · ")),
      changing("Erase", () => erase(nameOf({ text: task.asked }), { ids: [task.id] }), "quiet"),
    ),
    longText("h3.text", task.asked, TEXT_LETTERS),
    task.corrections.map((text) => h("p.note", {}, `You corrected: ${text}`)),
    task.summary && markdown(task.summary, TEXT_LETTERS),
    task.fixes.map(fix),
    h(
      "div.chips",
      {},
      task.changed.map((place) => h("span", {}, place)),
    ),
  );
}
