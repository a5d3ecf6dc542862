// Search, the project's outline, and walking from node to node. The address holds all three.

import { post, unlessUnnamed } from "../api.js";
import { h } from "../dom.js";
import { Drawing } from "../graph/drawing.js";
import { follow } from "../live.js";
import { form } from "../parts.js";
import { mark, note, scope, scopedSources } from "../place.js";
import { keepingThePlace } from "../reading-place.js";
import { empty, load } from "../states.js";
import { projectInHand, showsManyProjects } from "../user.js";
import { fetchDetails, renderDetails } from "./details.js";
import { renderGone, successorOf } from "./gone.js";
import { markChosen, renderHits, renderOutline, renderProjects, renderStarts, walkWithArrows } from "./results.js";

const HITS = 10;
const SEEDS = 4;
const ACTIVATED = 18;
const NEIGHBOURS = 20;
const FIRST_NODES = 30;
const STEPS_KEPT = 4;
const OUTLINE_CHARS = 6000;
const isNarrow = matchMedia("(max-width: 900px)");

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
  const drawing = new Drawing(signal, (id) => walkTo(id));
  // `via` has the nodes that were walked through to `node`. Without it, `node` is one of the hits.
  let { q, node } = options;
  let via = options.via ? readTrail(options.via) : q ? null : [];
  let found = { reasons: new Map(), labels: new Map() };

  // The node that the details last showed, and what the drawing shows.
  let shown, drawn;
  const address = () => ({ q, node, via: node && via && (q || via.length > 0) && JSON.stringify(via) });

  function step(to, through) {
    [node, via] = [to, through];
    mark("explore", address());
    if (node) showNode().then(() => (isNarrow.matches ? details.scrollIntoView() : details.scrollTo(0, 0)));
  }

  function walkTo(id) {
    const here = shown?.ref === node ? shown?.item.id : node; // The address may have a name in place of an id.
    const trail = [...(via ?? []), here].filter(Boolean);
    step(id, trail.slice(0, trail.includes(id) ? trail.indexOf(id) : undefined).slice(-STEPS_KEPT));
  }

  function showNode(how) {
    const [id, trail] = [node, via];
    markChosen(results, node);
    const around = () =>
      post("neighbourhood", { ...scope(), source: projectInHand(), seeds: [id], known: trail, limit: NEIGHBOURS });
    const was = shown?.ref === id && shown.item;
    async function fetching() {
      try {
        const [item, graph] = await Promise.all([fetchDetails(id), trail && around().catch(unlessUnnamed)]);
        return { item, graph };
      } catch (error) {
        if (!was || error.kind !== "not-found") throw error;
        return { successor: (await successorOf(was)) ?? null };
      }
    }
    function render({ item, graph, successor }) {
      if (successor) return followRename(successor);
      if (!item) {
        if (trail) drawOnce("", () => drawing.clear());
        return renderGone(was);
      }
      shown = { ref: id, item };
      if (graph) drawOnce([graph, trail, item.id], () => drawing.showAround(graph, [...trail, item.id]));
      else if (!trail) found.draw?.(id);
      const hit = trail ? undefined : found.reasons.get(id);
      return renderDetails(item, { hit, labels: found.labels, walkTo, refresh: () => showNode(), leave: () => ask(q) });
    }
    const onfail = () => trail && drawOnce("", () => drawing.clear());
    return load(details, fetching, was ? keepingThePlace(details, render) : render, { ...how, onfail });
  }

  /** The open symbol has a new id. What is on the page stays there until that has loaded. */
  function followRename(id) {
    shown = { ...shown, ref: (node = id) };
    note("explore", address());
    setTimeout(showNode);
    return [...details.childNodes];
  }

  /** Drawing the same graph again would lose the reader's zoom and position. */
  function drawOnce(subject, draw) {
    const key = JSON.stringify(subject, (name, value) => (name === "line" ? undefined : value));
    if (key !== drawn) draw();
    drawn = key;
  }

  const showAdvice = (title, advice) =>
    load(
      details,
      () => null,
      () => title && empty(title, advice),
    );

  function clear() {
    if (node && via) return;
    node = undefined;
    drawOnce("", () => drawing.clear());
    showAdvice();
  }

  function showStart(how) {
    const start = (id) => step(id, []);
    function render({ files, graph }) {
      if (!node) drawOnce(graph, () => drawing.show(graph));
      if (files) return renderOutline(files, start);
      return showsManyProjects() ? renderProjects() : renderStarts(graph.nodes, start);
    }
    if (!node && !how)
      showAdvice("Pick a symbol or a file", "You will see its code, its callers and what is known about it.");
    return load(results, fetchStart, render, { ...how, onfail: clear }).then(() => markChosen(results, node));
  }

  function search(how) {
    function render({ hits, paths, graph }) {
      function draw(id) {
        drawOnce([graph, q], () => {
          drawing.show(
            graph,
            paths.map(({ path }) => path),
          );
          drawing.spread(paths);
        });
        drawing.choose(id);
      }
      const reasons = new Map(hits.hits.map((hit) => [hit.id, hit]));
      found = { reasons, labels: new Map(graph.nodes.map(({ id, name }) => [id, name])), draw };
      if (!via && (node ??= hits.hits[0]?.id)) {
        if (how) draw(node); // The hits have changed, whether or not the open one has.
        showNode(how);
      } else clear();
      const replay = () => (via ? step(hits.hits[0].id, null) : drawing.spread(paths));
      return renderHits(hits, graph.nodes, (id) => step(id, null), replay);
    }
    return load(results, () => searchAndSpread(q), render, { ...how, onfail: clear }).then(() =>
      markChosen(results, node),
    );
  }

  function ask(words) {
    q = words?.trim();
    step(undefined, q ? null : []);
    (q ? search : showStart)();
  }

  (q ? search : showStart)();
  if (node && via) showNode();
  follow(signal, (how) => Promise.all([(q ? search : showStart)(how), node && showNode(how)]));
  const finder = h(
    "section.finder",
    { "aria-label": "Results", onkeydown: walkWithArrows },
    form("form.search", ({ q }) => ask(q), input, h("kbd", {}, "/")),
    results,
  );
  return h("div.explore", {}, finder, drawing.element, details);
}

function readTrail(text) {
  try {
    return JSON.parse(text).map(String);
  } catch {
    return [];
  }
}

/** A project's outline. A graph without files has none, and shows its best-connected nodes. */
async function fetchStart() {
  const source = projectInHand();
  const outline = source && (await post("outline", { source, budget: OUTLINE_CHARS }).catch(unlessUnnamed));
  const files = outline?.files;
  const known = files?.flatMap(({ symbols }) => symbols.slice(0, 3).map(({ id }) => id)).slice(0, FIRST_NODES) ?? [];
  const graph = await post("neighbourhood", { ...scope(), known, limit: known.length ? 0 : FIRST_NODES });
  return { files, graph };
}

/** The hits, the paths that reached them, and where activation goes from the best of them. */
async function searchAndSpread(query) {
  const hits = await post("search", { query, limit: HITS, sources: scopedSources(), user: scope().user });
  if (!hits.hits.length) return { hits, paths: [], graph: { nodes: [], edges: [] } };
  const seeds = hits.hits.slice(0, SEEDS).map((hit) => hit.id);
  const { results } = await post("activate", { ...scope(), seeds, limit: ACTIVATED });
  const share = (value, best) => (best > 0 ? Math.max(0, value / best) : 0);
  const paths = [
    ...hits.hits.map(({ id, why, score }) => ({
      path: why.path.length ? why.path : [id],
      glow: share(score, hits.hits[0].score),
      isHit: true,
    })),
    ...results.map(({ path, activation }) => ({ path, glow: share(activation, results[0].activation) / 3 })),
  ];
  const known = [...new Set(paths.flatMap(({ path }) => path))];
  return { hits, paths, graph: await post("neighbourhood", { ...scope(), known, limit: 0 }) };
}
