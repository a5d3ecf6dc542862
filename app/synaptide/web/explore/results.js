// The list beside the drawing.

import { h } from "../dom.js";
import { badge, button, dot, warnings } from "../parts.js";
import { empty } from "../states.js";
import { count, day, place } from "../wording.js";

const NOTABLY_LEARNED = 0.2;

export function renderHits({ hits, confident, notice }, choose, replay) {
  if (!hits.length) return empty("Nothing matches", "Try other words, or choose All projects above.");
  const rows = hits.map((hit, rank) => {
    const marks = [
      warnings(hit),
      hit.recalled && badge("by the graph"),
      hit.learned >= NOTABLY_LEARNED && badge("learned", "good"),
    ];
    return row(hit, hit.score.toFixed(1), marks, choose, rank === 0);
  });
  return [
    h(
      "div.row.between",
      {},
      h("h2.eyebrow", {}, count(hits.length, "hit")),
      button("Replay the spread", replay, "quiet"),
    ),
    !confident && h("p.note", {}, "These are weak matches: the brain may not know about this."),
    notice && h("p.note", {}, notice),
    h("ol.rows", {}, rows),
  ];
}

export function renderStarts(nodes, title, expand) {
  if (!nodes.length)
    return empty("Nothing here yet", "Run this in a repository, then load the page again.", "synaptide init");
  const rows = nodes.map((node) =>
    row(node, h("span", { title: count(node.degree, "neighbour") }, node.degree), [], expand),
  );
  return [h("h2.eyebrow", {}, title), h("ol.rows", {}, rows)];
}

function row(item, figure, marks, onchoose, isCurrent) {
  const where = place(item) || [item.kind, item.at && day(item.at)].filter(Boolean).join(" · ");
  const attributes = {
    type: "button",
    "data-id": item.id,
    "aria-current": isCurrent && "true",
    onclick: () => onchoose(item.id),
  };
  const name = h("span.name", { title: item.label }, item.label);
  const under = h("span.under", {}, h("span.where", { title: where }, where), marks);
  return h("li", {}, h("button.result", attributes, dot(item), name, h("span.figure", {}, figure), under));
}

export function walkWithArrows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll("input, .result")];
  stops[stops.indexOf(event.target) + step]?.focus();
}
