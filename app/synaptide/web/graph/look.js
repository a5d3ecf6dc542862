// Cytoscape draws on a canvas, so it is handed the theme's colours.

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
    "min-zoomed-font-size": 6,
  };
  const line = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  return [
    rule("node", {
      ...lettering,
      label: "data(caption)",
      width: "data(size)",
      height: "data(size)",
      color: colour("muted"),
      "font-size": 11.5,
      "text-valign": "bottom",
      "text-margin-y": 5,
      "border-width": 1.5,
      "border-color": colour("ground"),
      "underlay-shape": "ellipse",
      "underlay-color": colour("spark"),
      "overlay-opacity": 0,
    }),
    ...["code", "file", "prose", "fact"].map((name) => rule(`node.${name}`, { "background-color": colour(name) })),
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
      "arrow-scale": 0.7,
      "overlay-opacity": 0,
    }),
    rule("edge.learned", { "line-style": "dashed", "target-arrow-shape": "none" }),
    rule("edge[?isGuessed]", { "line-style": "dotted" }),
    rule("edge.crowded", { ...line("faint"), "target-arrow-shape": "none" }),
    rule("edge.near, edge.pointed", { ...line("accent"), width: 1.2, "target-arrow-shape": "triangle", "z-index": 1 }),
    rule("edge.lit", { ...line("spark"), width: 1.6, "z-index": 1 }),
    rule("edge:loop", { "curve-style": "bezier", "loop-direction": "180deg" }),
    rule("edge.walked", { ...line("spark"), width: 2.4, "z-index": 1 }),
    rule("node.walked", { "underlay-opacity": 0.3, "underlay-padding": 5 }),
    rule("edge.pointed, edge.named", {
      label: "data(relation)",
      color: colour("text"),
      "font-size": 11,
      "text-rotation": "autorotate",
      "z-index": 2,
    }),
    rule(".waiting", { opacity: 0.15 }),
    rule(".arriving", { "transition-property": "opacity", "transition-duration": 300 }),
  ];
}
