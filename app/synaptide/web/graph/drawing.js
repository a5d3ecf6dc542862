// A neighbourhood on a canvas. The page lists the same things as text, for keyboards and screen readers.

import { h } from "../dom.js";
import cytoscape from "../vendor/cytoscape-3.35.1.js";
import { count, family, shortened } from "../wording.js";
import { graphStyle } from "./look.js";
import { settle, spreadOver } from "./placing.js";

export const MOST_NODES = 300;
const CAPTION_LETTERS = 24;
const HOP_MILLISECONDS = 420;
const PADDING = 44;
const AREA_OF_A_NODE = 10_000;
const CLOSEST_FIT = 1.15;
const CROWDED_EDGES = 60;
const ZOOM_STEP = 1.3;
// A layout's time grows with the square of the nodes, so a larger one gets fewer rounds.
const LAYOUT_WORK = 500_000;
const LAYOUT_ROUNDS = 150;
const LEARNED = ["used with", "synapse", "reaches"];

export class Drawing {
  #started;
  #signal;
  #onchoose;
  #timers = [];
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
    const options = { minZoom: 0.15, maxZoom: 3, autounselectify: true };
    const cy = cytoscape({ container: this.#canvas, style: graphStyle(), ...options });
    cy.on("tap", "node", ({ target }) => this.#onchoose(target.id()));
    cy.on("mouseover mouseout", "node, edge", ({ target, type }) => {
      (target.isNode() ? target.connectedEdges() : target).toggleClass("pointed", type === "mouseover");
      this.#canvas.title = type === "mouseover" && target.isNode() ? target.data("title") : "";
    });
    addEventListener("themechange", () => cy.style(graphStyle()), { signal: this.#signal });
    this.#signal.addEventListener("abort", () => {
      this.#stop();
      cy.destroy();
    });
    return cy;
  }

  get ids() {
    return this.#started?.nodes().map((node) => node.id()) ?? [];
  }

  /** Draws this graph in place of the one before. Given paths of ids, those alone shape the layout. */
  show(graph, paths = []) {
    if (this.#signal.aborted) return;
    const cy = this.#cy;
    this.#stop();
    cy.resize().elements().remove();
    const nodes = this.#add(graph);
    if (nodes.empty()) return;
    const steps = paths.flatMap((path) => this.#steps(path));
    const shaping = paths.length ? steps.reduce((all, step) => all.union(step), nodes) : cy.elements();
    const numIter = Math.min(LAYOUT_ROUNDS, Math.ceil(LAYOUT_WORK / nodes.length ** 2));
    cy.layout({ name: "circle", fit: false }).run(); // The same start gives the same picture.
    shaping.layout({ name: "cose", animate: false, fit: false, numIter, coolingFactor: 0.01 ** (1 / numIter) }).run();
    const [width, height] = [Math.max(cy.width() - 4 * PADDING, 1), Math.max(cy.height() - 3 * PADDING, 1)];
    const scale = Math.sqrt((nodes.length * AREA_OF_A_NODE) / (width * height));
    cy.batch(() => settle(nodes, [], spreadOver(nodes, { width: width * scale, height: height * scale })));
    this.#fit();
  }

  /** Adds to the drawing around one node. What is there stays where it is. */
  grow(graph, id) {
    if (this.#signal.aborted) return;
    const cy = this.#cy;
    const [before, centre] = [cy.nodes(), { x: 0, y: 0, ...cy.getElementById(id).position() }];
    const added = this.#add(graph);
    cy.batch(() => settle(added, before, () => centre));
    const [seen, needed] = [cy.extent(), added.boundingBox()];
    const inSight = needed.x1 >= seen.x1 && needed.x2 <= seen.x2 && needed.y1 >= seen.y1 && needed.y2 <= seen.y2;
    if (added.nonempty() && !inSight) this.#fit(cy.getElementById(id).closedNeighborhood());
  }

  choose(id) {
    if (this.#signal.aborted) return;
    this.#cy.elements(".chosen, .near").removeClass("chosen near");
    this.#cy.getElementById(id).addClass("chosen").connectedEdges().addClass("near");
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

  #add({ nodes, edges }) {
    const cy = this.#cy;
    const isNew = ({ data }) => !cy.hasElementWithId(data.id);
    const added = cy.add(nodes.map(nodeElement).filter(isNew));
    const joined = edges.filter(
      ({ start, end }) => start !== end && cy.hasElementWithId(start) && cy.hasElementWithId(end),
    );
    // Edges with the same ends would lie on top of one another, so they are drawn as one.
    const pairs = Map.groupBy(joined, ({ start, end }) => JSON.stringify([start, end]));
    const merged = [...pairs.values()].map((ties) => ({
      ...ties[0],
      relation: ties.map((tie) => tie.relation).join(", "),
    }));
    cy.add(merged.map(edgeElement).filter(isNew));
    cy.edges().toggleClass("crowded", cy.edges().length > Math.max(CROWDED_EDGES, 2 * cy.nodes().length));
    this.#caption.textContent = `${count(cy.nodes().length, "node")}, ${count(cy.edges().length, "edge")}`;
    this.#canvas.ariaLabel = `A graph of ${this.#caption.textContent}`;
    return added;
  }

  #fit(elements) {
    this.#cy.fit(elements, PADDING);
    if (this.#cy.zoom() > CLOSEST_FIT) this.#zoom(CLOSEST_FIT / this.#cy.zoom());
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
  const title = [node.label, node.file].filter(Boolean).join("\n");
  return {
    group: "nodes",
    classes: family(node),
    data: { id: node.id, caption: shortened(node.label, CAPTION_LETTERS), title, size },
  };
}

function edgeElement({ start, end, relation }) {
  const data = { id: JSON.stringify([start, end]), source: start, target: end, relation };
  return { group: "edges", classes: LEARNED.includes(relation) ? "learned" : "", data };
}
