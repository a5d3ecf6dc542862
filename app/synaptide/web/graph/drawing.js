// A neighbourhood on a canvas. The page lists the same things as text, for keyboards and screen readers.

import { h } from "../dom.js";
import cytoscape from "../vendor/cytoscape-3.35.1.js";
import { count, family } from "../wording.js";
import { captionOf, fitLabels } from "./labels.js";
import { graphStyle } from "./look.js";
import { inColumns, settle, spreadOver } from "./placing.js";

export const MOST_NODES = 300;
const HOP_MILLISECONDS = 420;
const PADDING = 44;
const FIT_PADDING = 24;
const AREA_OF_A_NODE = 10_000;
const CLOSEST_FIT = 1.15;
const CROWDED_EDGES = 60;
const ZOOM_STEP = 1.3;
const LABELLING_MILLISECONDS = 60;
// More edges than this lie too close for their names, which then show when they are pointed at.
const NAMED_EDGES = 8;
// A layout's time grows with the square of the nodes, so a larger one gets fewer rounds.
const LAYOUT_WORK = 500_000;
const LAYOUT_ROUNDS = 150;
const LEARNED = ["used with", "synapse", "reaches"];

export class Drawing {
  isWalking = false;
  #started;
  #signal;
  #onchoose;
  #timers = [];
  #labelling;
  #canvas = h("div.canvas", { role: "img" });
  #caption = h("span.muted");

  constructor(signal, onchoose) {
    const tool = (label, sign, onclick) =>
      h("button", { type: "button", "aria-label": label, title: label, onclick }, sign);
    const key = (name, label) => h("span", {}, h(`span.dot.${name}`), label);
    this.element = h(
      "div.drawing",
      {},
      this.#canvas,
      h(
        "div.legend",
        {},
        [
          key("code", "Code"),
          key("file", "File"),
          key("prose", "Prose"),
          key("fact", "Fact"),
          key("spark", "Activation"),
          h("span", {}, h("span.wire"), "Certain edge"),
          h("span", {}, h("span.wire.guessed"), "Guessed by name"),
          h("span", {}, h("span.wire.learned"), "Used together"),
          h("span", {}, h("span.wire.walked"), "Path"),
        ],
        this.#caption,
      ),
      h(
        "div.switcher.tools",
        {},
        tool("Zoom out", "−", () => this.#zoom(1 / ZOOM_STEP)),
        tool("Zoom in", "+", () => this.#zoom(ZOOM_STEP)),
        tool("Fit to the window", "Fit", () => this.#fit()),
      ),
    );
    this.#signal = signal;
    this.#onchoose = onchoose;
  }

  /** Cytoscape needs its container on the page, so it starts at the first use. */
  get #cy() {
    return (this.#started ??= this.#start());
  }

  #start() {
    // Where the page is one column, a swipe must scroll the page and not the drawing.
    const moves = !matchMedia("(max-width: 900px)").matches;
    const gestures = { userPanningEnabled: moves, userZoomingEnabled: moves, autoungrabify: !moves };
    const options = { minZoom: 0.15, maxZoom: 3, autounselectify: true, boxSelectionEnabled: false, ...gestures };
    const cy = cytoscape({ container: this.#canvas, style: graphStyle(), ...options });
    cy.on("tap", "node", ({ target }) => this.#onchoose(target.id()));
    cy.on("mouseover mouseout", "node, edge", ({ target, type }) => {
      (target.isNode() ? target.connectedEdges() : target).toggleClass("pointed", type === "mouseover");
      this.#canvas.title = type === "mouseover" && target.isNode() ? target.data("title") : "";
    });
    cy.on("zoom", () => {
      clearTimeout(this.#labelling);
      this.#labelling = setTimeout(() => cy.destroyed() || fitLabels(cy), LABELLING_MILLISECONDS);
    });
    addEventListener("themechange", () => cy.style(graphStyle()), { signal: this.#signal });
    this.#signal.addEventListener("abort", () => {
      this.#stop();
      cy.destroy();
    });
    return cy;
  }

  /** Draws this graph in place of the one before. Given paths of ids, those alone shape the layout. */
  show(graph, paths = []) {
    if (!this.clear()) return;
    const cy = this.#cy;
    const nodes = this.#add(graph);
    if (nodes.empty()) return;
    const steps = paths.flatMap((path) => this.#steps(path));
    const shaping = paths.length ? steps.reduce((all, step) => all.union(step), nodes) : cy.elements();
    const numIter = Math.min(LAYOUT_ROUNDS, Math.ceil(LAYOUT_WORK / nodes.length ** 2));
    cy.layout({ name: "circle", fit: false }).run(); // The same start gives the same picture.
    shaping.layout({ name: "cose", animate: false, fit: false, numIter, coolingFactor: 0.01 ** (1 / numIter) }).run();
    const [width, height] = [Math.max(cy.width() - 4 * PADDING, 1), Math.max(cy.height() - 3 * PADDING, 1)];
    const scale = Math.sqrt((nodes.length * AREA_OF_A_NODE) / (width * height));
    cy.batch(() => settle(nodes, spreadOver(nodes, { width: width * scale, height: height * scale })));
    this.#fit();
  }

  /** Draws the trail's last node with what leads to it on the left, what it leads to on the right, and the trail above. */
  showAround(graph, trail) {
    if (!this.clear()) return;
    const [cy, id] = [this.#cy, trail.at(-1)];
    this.isWalking = true;
    this.#add(graph, ({ start, end }) => [start, end].includes(id) || (trail.includes(start) && trail.includes(end)));
    const walked = trail.filter((each) => cy.hasElementWithId(each));
    cy.batch(() =>
      inColumns(
        cy.nodes(),
        walked.map((each) => cy.getElementById(each)),
        cy.width(),
      ),
    );
    for (const step of this.#steps(walked)) step.addClass("walked");
    this.choose(id);
    cy.edges(cy.edges().length > NAMED_EDGES ? ".walked" : undefined).addClass("named");
    this.#fit();
  }

  /** False if the page has been left. */
  clear() {
    if (this.#signal.aborted) return false;
    this.#stop();
    this.#cy.resize().elements().remove();
    this.#caption.textContent = this.#canvas.ariaLabel = "";
    this.isWalking = false;
    return true;
  }

  choose(id) {
    if (this.#signal.aborted) return;
    this.#cy.elements(".chosen, .near").removeClass("chosen near");
    this.#cy.getElementById(id).addClass("chosen").connectedEdges().addClass("near");
    if (!this.isWalking) fitLabels(this.#cy);
  }

  /** Lights the paths a hop at a time. Each is `{path, glow, isHit}`, where `glow` is that of its last id. */
  spread(paths) {
    if (this.#signal.aborted) return;
    const cy = this.#cy;
    this.#stop();
    const waves = [];
    for (const { path, glow, isHit } of paths) {
      const end = cy.getElementById(path.at(-1));
      end.data("glow", Math.max(glow, end.data("glow") ?? 0)).addClass(isHit ? "hit" : "");
      this.#steps(path).forEach((step, hop) => {
        step.edges().addClass("lit");
        (waves[hop] ??= cy.collection()).merge(step);
      });
    }
    this.#timers = [...waves, cy.elements()].map((wave, hop) => {
      const arrive = () => wave.filter(".waiting").addClass("arriving").removeClass("waiting");
      return setTimeout(arrive, hop * HOP_MILLISECONDS);
    });
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches)
      cy.elements().removeClass("arriving").addClass("waiting");
  }

  /** Each node of a path, with the edge that leads to it. A hop that no edge stands for is given one. */
  #steps(path) {
    const nodes = path.map((id) => this.#cy.getElementById(id));
    if (nodes.some((node) => node.empty())) return [];
    return nodes.map((node, hop) => {
      if (!hop) return node;
      const known = nodes[hop - 1].edgesWith(node);
      const made = () => this.#cy.add(edgeElement({ start: path[hop - 1], end: path[hop], relation: "reaches" }));
      return node.union(known.nonempty() ? known : made());
    });
  }

  #add({ nodes, edges }, isWanted = () => true) {
    const cy = this.#cy;
    const isNew = ({ data }) => !cy.hasElementWithId(data.id);
    const added = cy.add(nodes.map(nodeElement).filter(isNew));
    const joined = edges.filter(
      (edge) => isWanted(edge) && cy.hasElementWithId(edge.start) && cy.hasElementWithId(edge.end),
    );
    // Edges with the same ends would lie on top of one another, so they are drawn as one.
    const pairs = Map.groupBy(joined, ({ start, end }) => JSON.stringify([start, end]));
    const merged = [...pairs.values()].map((ties) => ({
      ...ties[0],
      relation: ties.map((tie) => (tie.resolved === false ? `${tie.relation} (by name)` : tie.relation)).join(", "),
      isGuessed: ties.every((tie) => tie.resolved === false),
    }));
    cy.add(merged.map(edgeElement).filter(isNew));
    cy.edges().toggleClass("crowded", cy.edges().length > Math.max(CROWDED_EDGES, 2 * cy.nodes().length));
    this.#caption.textContent = `${count(cy.nodes().length, "node")}, ${count(cy.edges().length, "edge")}`;
    this.#canvas.ariaLabel = `A graph of ${this.#caption.textContent}`;
    return added;
  }

  #fit() {
    const cy = this.#cy;
    // Labels keep their size while the drawing shrinks, so it is fitted again with them as they have become.
    for (let round = 0; round < 2; round++) {
      cy.resize().fit(FIT_PADDING);
      if (cy.zoom() > CLOSEST_FIT) this.#zoom(CLOSEST_FIT / cy.zoom());
      fitLabels(cy);
    }
  }

  #zoom(factor) {
    const cy = this.#cy;
    cy.zoom({ level: cy.zoom() * factor, renderedPosition: { x: cy.width() / 2, y: cy.height() / 2 } });
  }

  #stop() {
    this.#timers.forEach(clearTimeout);
  }
}

function nodeElement(node) {
  const size = Math.min(26, 11 + 2 * Math.log2(1 + (node.degree ?? 1))) + (family(node) === "fact" ? 6 : 0);
  const name = node.name ?? node.label;
  const title = [name, node.file].filter(Boolean).join("\n");
  return {
    group: "nodes",
    classes: family(node),
    data: { id: node.id, caption: captionOf(name), title, size },
  };
}

function edgeElement({ start, end, relation, isGuessed }) {
  const data = {
    id: JSON.stringify([start, end]),
    source: start,
    target: end,
    relation: relation.replaceAll("_", " "),
    isGuessed,
  };
  return { group: "edges", classes: LEARNED.includes(relation) ? "learned" : "", data };
}
