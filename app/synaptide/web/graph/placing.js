// Finds each node a spot where its label overlaps no other.

const ROW_HEIGHT = 46;
const LETTER_WIDTH = 6.7;
const LINE_HEIGHT = 13;
const LABEL_WIDTH = 190;
const [NARROWEST_COLUMN, WIDEST_COLUMN] = [70, 230];
const MARGIN = 14;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const SPIRAL_STEP = 9;

const linesOf = (node) => node.data("caption").split("\n");
const widthOf = (node) => Math.max(...linesOf(node).map((line) => line.length)) * LETTER_WIDTH + MARGIN;
const heightOf = (node) => linesOf(node).length * LINE_HEIGHT + MARGIN + 4;

/** Moves each node to the free spot nearest to where `wanted` puts it. */
export function settle(nodes, wanted) {
  const taken = [];
  nodes.forEach((node) => {
    const [centre, width] = [wanted(node), widthOf(node)];
    for (let turn = 0; ; turn++) {
      const radius = SPIRAL_STEP * Math.sqrt(turn);
      const x = centre.x + radius * Math.cos(turn * GOLDEN_ANGLE);
      const y = centre.y + radius * Math.sin(turn * GOLDEN_ANGLE);
      if (taken.every((spot) => Math.abs(spot.y - y) > ROW_HEIGHT || Math.abs(spot.x - x) > (spot.width + width) / 2)) {
        taken.unshift({ x, y, width }); // The latest are the likeliest to be in the way.
        node.position({ x, y });
        return;
      }
    }
  });
}

/** Spreads the nodes over the box. They keep their order along each axis, and are drawn toward even spacing. */
export function spreadOver(nodes, box) {
  const along = (axis, length) => {
    const sorted = nodes.toArray().sort((a, b) => a.position(axis) - b.position(axis));
    const [least, most] = [sorted[0].position(axis), sorted.at(-1).position(axis)];
    const share = (node, rank) => ((node.position(axis) - least) / (most - least || 1) + rank / sorted.length) / 2;
    return new Map(sorted.map((node, rank) => [node.id(), share(node, rank) * length]));
  };
  const [xs, ys] = [along("x", box.width), along("y", box.height)];
  return (node) => ({ x: xs.get(node.id()), y: ys.get(node.id()) });
}

/** The trail's last node goes in the middle, under the rest of it. Those with an edge toward it go on the left. */
export function inColumns(nodes, trail, width) {
  const centre = trail.at(-1);
  const others = nodes.filter((node) => !trail.some((step) => step.same(node)));
  const leading = others.filter((node) => node.edgesTo(centre).not(".learned").nonempty());
  const offset = Math.min(Math.max(width / 2 - LABEL_WIDTH, NARROWEST_COLUMN), WIDEST_COLUMN);
  let top = 0;
  for (const [column, side, x] of [
    [leading, "left", -offset],
    [others.not(leading), "right", offset],
  ]) {
    let y = -column.reduce((sum, node) => sum + heightOf(node), 0) / 2;
    top = Math.min(top, y);
    column.addClass(side).forEach((node) => {
      node.position({ x, y: y + heightOf(node) / 2 });
      y += heightOf(node);
    });
  }
  centre.position({ x: 0, y: 0 });
  // The earlier steps stand above the columns, whose labels would be in the way of theirs.
  const first = Math.min(top - MARGIN, -2 * ROW_HEIGHT);
  const earlier = trail.slice(0, -1).toReversed();
  earlier.forEach((node, back) => node.addClass("right").position({ x: 0, y: first - back * 1.7 * ROW_HEIGHT }));
}
