// Cytoscape draws on a canvas, so it is handed the theme's colours.

import { FONT_PIXELS } from "./labels.js";

export function graphStyle() {
  const page = getComputedStyle(document.documentElement);
  const colour = (name) => page.getPropertyValue(`--${name}`).trim();
  const rule = (selector, style) => ({ selector, style });
  const lettering = {
    "font-family": page.fontFamily,
    "text-background-color": colour("ground"),
    "text-background-opacity": 0.85,
    "text-background-padding": 1.5,
    "text-background-shape": "roundrectangle",
    "font-size": FONT_PIXELS,
  };
  const line = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  return [
    rule("node", {
      ...lettering,
      label: "data(caption)",
      width: "data(size)",
      height: "data(size)",
      color: colour("muted"),
      "text-wrap": "wrap",
      "text-valign": "bottom",
      "text-margin-y": 5,
      "border-width": 1.5,
      "border-color": colour("ground"),
      "underlay-shape": "ellipse",
      "underlay-color": colour("spark"),
      "overlay-opacity": 0,
    }),
    ...["code", "file", "prose", "fact"].map((name) => rule(`node.${name}`, { "background-color": colour(name) })),
    // In columns the labels stand beside their nodes, where they hide no arrowhead.
    rule("node.left, node.right", { "text-valign": "center", "text-margin-y": 0 }),
    rule("node.left", { "text-halign": "left", "text-margin-x": -6, "text-justification": "right" }),
    rule("node.right", { "text-halign": "right", "text-margin-x": 8, "text-justification": "left" }),
    rule("node.unnamed", { "text-opacity": 0, "text-background-opacity": 0 }),
    rule("node.file", { shape: "round-rectangle" }),
    rule("node.fact", { shape: "diamond" }),
    rule("node[glow]", {
      "underlay-opacity": "mapData(glow, 0, 1, 0.1, 0.42)",
      "underlay-padding": "mapData(glow, 0, 1, 3, 9)",
    }),
    rule("node.hit, node.chosen", { color: colour("text"), "font-weight": 600 }),
    rule("node.chosen", { "border-color": colour("text"), "border-width": 2.5 }),
    rule("edge", {
      ...lettering,
      ...line("wire"),
      width: 1,
      "curve-style": "straight",
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.9,
      "overlay-opacity": 0,
    }),
    rule("edge.learned", { "line-style": "dashed", "line-dash-pattern": [9, 4] }),
    rule("edge[?isGuessed]", { "line-style": "dashed", "line-dash-pattern": [2, 4] }),
    rule("edge.crowded", { ...line("faint"), "target-arrow-shape": "none" }),
    rule("edge.near, edge.pointed", { ...line("accent"), width: 1.2, "target-arrow-shape": "triangle", "z-index": 1 }),
    rule("edge.lit", { ...line("spark"), width: 1.6, "z-index": 1 }),
    rule("edge:loop", { "curve-style": "bezier", "loop-direction": "180deg" }),
    rule("edge.walked", { ...line("spark"), width: 2.4, "target-distance-from-node": 6, "z-index": 1 }),
    rule("edge.walked, edge.lit", { "target-arrow-shape": "triangle" }),
    rule("edge.learned", { "target-arrow-shape": "none" }),
    rule("node.walked", { "underlay-opacity": 0.3, "underlay-padding": 5 }),
    rule("edge.pointed, edge.named", {
      label: "data(relation)",
      color: colour("text"),
      "text-rotation": "autorotate",
      "z-index": 2,
    }),
    rule(".waiting", { opacity: 0.15 }),
    rule(".arriving", { "transition-property": "opacity", "transition-duration": 300 }),
  ];
}
