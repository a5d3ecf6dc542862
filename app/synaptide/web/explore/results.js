// The list beside the drawing.

import { h } from "../dom.js";
import { plainly } from "../messages.js";
import { badge, button, dot, warnings } from "../parts.js";
import { scope, setSource } from "../place.js";
import { empty } from "../states.js";
import { showsManyProjects, user } from "../user.js";
import { count, place, stated } from "../wording.js";

const NOTABLY_LEARNED = 0.2;

export function renderHits({ hits, confident, notice }, nodes, choose, replay) {
  if (!hits.length)
    return empty("Nothing matches", `Try other words${scope().source ? ", or choose All projects above" : ""}.`);
  const projects = new Map(showsManyProjects() ? nodes.map(({ id, project }) => [id, project]) : []);
  const rows = hits.map((hit) => {
    const marks = [
      projects.get(hit.id) && badge(projects.get(hit.id)),
      warnings(hit),
      hit.recalled && badge("by the graph"),
      hit.learned >= NOTABLY_LEARNED && badge("learned", "good"),
    ];
    const label = nodes.find(({ id }) => id === hit.id)?.name ?? hit.label;
    return row({ ...hit, label }, hit.score.toFixed(1), marks, choose);
  });
  return [
    h(
      "div.row.between",
      {},
      h("h2.eyebrow", {}, count(hits.length, "hit")),
      button("Replay the spread", replay, "quiet"),
    ),
    !confident && h("p.note", {}, "These are weak matches: the brain may not know about this."),
    notice && h("p.note", {}, plainly(notice)),
    h("ol.rows", {}, rows),
  ];
}

export function renderOutline(files, open) {
  const entry = (look, id, ...parts) =>
    h(`button.result.${look}`, { type: "button", "data-id": id, onclick: () => open(id) }, parts);
  const symbol = ({ id, name, line }) =>
    entry("symbol", id, h("span.dot.code"), h("span.name", {}, name), h("span.figure", {}, line && `line ${line}`));
  const rows = files.map(({ file, symbols }) =>
    h("li", {}, entry("path", file, h("span.dot.file"), h("span.name", {}, file)), symbols.map(symbol)),
  );
  return [h("h2.eyebrow", {}, "Outline, the most used first"), h("ol.rows", {}, rows)];
}

export function renderProjects() {
  const entry = (name) =>
    h("li", {}, h("button.result", { type: "button", onclick: () => setSource(name) }, h("span.dot.file"), name));
  return [h("h2.eyebrow", {}, "Projects"), h("ol.rows", {}, user.projects.map(entry))];
}

export function renderStarts(nodes, open) {
  if (!nodes.length)
    return empty("Nothing here yet", "Run this in a repository, then load the page again.", "synaptide init");
  const rows = nodes
    .toSorted((a, b) => b.degree - a.degree)
    .map((node) => row(node, h("span", { title: count(node.degree, "neighbour") }, node.degree), [], open));
  return [h("h2.eyebrow", {}, "Well connected"), h("ol.rows", {}, rows)];
}

function row(item, figure, marks, onchoose) {
  const where = place(item) || [item.kind, item.at && stated(item.at)].filter(Boolean).join(" · ");
  const attributes = {
    type: "button",
    "data-id": item.id,
    onclick: () => onchoose(item.id),
  };
  const name = h("span.name", { title: item.label }, item.label);
  const under = h("span.under", {}, h("span.where", { title: where }, where), marks);
  return h("li", {}, h("button.result", attributes, dot(item), name, h("span.figure", {}, figure), under));
}

/** Lets Tab stop at one row only, the chosen one or else the first. The arrow keys reach the others. */
export function markChosen(results, id) {
  const rows = [...results.querySelectorAll(".result")];
  const chosen = id && rows.find((row) => row.dataset.id === id);
  for (const row of rows) {
    row.ariaCurrent = row === chosen ? "true" : null;
    row.tabIndex = row === (chosen || rows[0]) ? 0 : -1;
  }
}

export function walkWithArrows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll("input, .result")];
  stops[stops.indexOf(event.target) + step]?.focus();
}
