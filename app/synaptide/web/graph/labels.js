// Keeps labels readable. They have one size on the screen at any zoom, and one that would lie on another is left out.

export const FONT_PIXELS = 12;
const LINE_LETTERS = 26;
const MOST_LETTERS = 60;

/** @typedef {{x1: number, x2: number, y1: number, y2: number}} Box */

/**
 * Returns a name in lines that are short enough. A long name is broken after its owner or between its words.
 * @param {string} name
 */
export function captionOf(name) {
  const letters = [...name.slice(0, 2 * MOST_LETTERS)];
  const shown = letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS - 1).join("")}…` : name;
  const lines = [""];
  for (const part of shown.split(/(?<=[./\s])(?=[^./\s])/)) {
    const words = part.length > LINE_LETTERS ? part.split(/(?<=_)(?=[^_])|(?<=[a-z])(?=[A-Z])/) : [part];
    for (const word of words) {
      const last = lines.length - 1;
      if (lines[last] && lines[last].length + word.length > LINE_LETTERS) lines.push(word);
      else lines[last] += word;
    }
  }
  return lines.map((line) => line.trim()).join("\n");
}

/**
 * Sizes the labels for the present zoom. Where two would overlap, the node that matters more keeps its own.
 * @param {any} cy
 */
export function fitLabels(cy) {
  cy.batch(() => {
    cy.elements().style("font-size", FONT_PIXELS / cy.zoom());
    cy.nodes().removeClass("unnamed");
  });
  const weight = (/** @type {any} */ node) =>
    1000 * Number(node.is(".chosen, .walked")) + 100 * Number(node.hasClass("hit")) + node.data("size");
  /** @type {Box[]} */
  const taken = [];
  const hidden = cy.collection();
  for (const node of cy.nodes().sort((/** @type {any} */ a, /** @type {any} */ b) => weight(b) - weight(a))) {
    /** @type {Box} */
    const box = node.renderedBoundingBox({ includeNodes: false, includeOverlays: false, includeUnderlays: false });
    if (taken.some((other) => overlap(box, other))) hidden.merge(node);
    else taken.push(box);
  }
  hidden.addClass("unnamed");
}

/** Cytoscape's box around a label is this much larger than its letters. */
const SLACK = 4;

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  a.x1 + SLACK < b.x2 && b.x1 + SLACK < a.x2 && a.y1 + 2 * SLACK < b.y2 && b.y1 + 2 * SLACK < a.y2;
