// Search, and the part of the graph that the search or the chosen node brings to light.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { Drawing, MOST_NODES } from "../graph/drawing.js";
import { form } from "../parts.js";
import { mark, scope, scopedSources } from "../place.js";
import { attempt, empty, load } from "../states.js";
import { fetchDetails, renderDetails } from "./details.js";
import { renderHits, renderStarts, walkWithArrows } from "./results.js";

const HITS = 10;
const SEEDS = 4;
const ACTIVATED = 18;
const NEIGHBOURS = 12;
const FIRST_NEIGHBOURS = 24;

export function explorePage(options, signal) {
  const input = h("input", {
    id: "search",
    name: "q",
    type: "search",
    value: options.q,
    autocomplete: "off",
    "aria-label": "Search",
    placeholder: "Ask about the code or a decision",
  });
  const results = h("div.results");
  const details = h("aside.details", { "aria-label": "Details" });
  const drawing = new Drawing(signal, (id) => expand(id));
  let reasons = new Map();
  let labels = new Map();
  let asked = options.q;
  const redraw = () => (asked ? search(asked) : showStart());

  function choose(id) {
    drawing.choose(id);
    for (const row of results.querySelectorAll("[data-id]")) row.ariaCurrent = row.dataset.id === id ? "true" : null;
    load(
      details,
      () => fetchDetails(id),
      (item) => renderDetails(item, { hit: reasons.get(id), labels, expand, redraw }),
    );
  }

  const expand = attempt(async (id, from = id) => {
    // A full drawing starts again from this node, and so stays smooth.
    const known = drawing.ids.length + NEIGHBOURS < MOST_NODES ? drawing.ids : [];
    const graph = await post("neighbourhood", { ...scope(), seeds: [id], known, limit: NEIGHBOURS });
    if (known.length) drawing.grow(graph, from);
    else drawing.show(graph);
    choose(id);
  });

  function showStart(id) {
    reasons = new Map();
    fill(
      details,
      empty("Pick a node", "Click one to see what is known about it, and to draw its neighbours. Press / to search."),
    );
    load(
      results,
      () => post("neighbourhood", { ...scope(), seeds: id ? [id] : [], limit: FIRST_NEIGHBOURS }),
      (graph) => {
        drawing.show(graph);
        if (id) choose(graph.nodes[0].id);
        else graph.nodes.sort((a, b) => b.degree - a.degree);
        return renderStarts(graph.nodes, id ? "Nearby" : "Well connected", expand);
      },
    );
  }

  function search(query) {
    load(
      results,
      () => searchAndSpread(query),
      ({ found, paths, graph }) => {
        reasons = new Map(found.hits.map((hit) => [hit.id, hit]));
        labels = new Map(graph.nodes.map((node) => [node.id, node.label]));
        drawing.show(
          graph,
          paths.map(({ path }) => path),
        );
        drawing.spread(paths);
        if (found.hits.length) choose(found.hits[0].id);
        else fill(details);
        return renderHits(found, choose, () => drawing.spread(paths));
      },
    );
  }

  function submit({ q }) {
    asked = q.trim();
    mark("explore", { q: asked });
    redraw();
  }

  if (options.q) search(options.q);
  else showStart(options.node);
  const finder = h(
    "section.finder",
    { "aria-label": "Results", onkeydown: walkWithArrows },
    form("form.search", submit, input, h("kbd", {}, "/")),
    results,
  );
  return h("div.explore", {}, finder, drawing.element, details);
}

/** The hits, the paths that reached them, and where activation goes from the best of them. */
async function searchAndSpread(query) {
  const found = await post("search", { query, limit: HITS, sources: scopedSources(), user: scope().user });
  if (!found.hits.length) return { found, paths: [], graph: { nodes: [], edges: [] } };
  const seeds = found.hits.slice(0, SEEDS).map((hit) => hit.id);
  const { results } = await post("activate", { ...scope(), seeds, limit: ACTIVATED });
  const share = (value, best) => (best > 0 ? Math.max(0, value / best) : 0);
  const paths = [
    ...found.hits.map(({ id, why, score }) => ({
      path: why.path.length ? why.path : [id],
      glow: share(score, found.hits[0].score),
      isHit: true,
    })),
    ...results.map(({ path, activation }) => ({ path, glow: share(activation, results[0].activation) / 3 })),
  ];
  const known = [...new Set(paths.flatMap(({ path }) => path))];
  return { found, paths, graph: await post("neighbourhood", { ...scope(), known, limit: 0 }) };
}
