// Finds each node a spot where its label overlaps no other.

const ROW_HEIGHT = 46;
const LETTER_WIDTH = 6.4;
const COLUMN_WIDTH = 230;
const MARGIN = 14;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const SPIRAL_STEP = 9;

const widthOf = (node) => node.data("caption").length * LETTER_WIDTH + MARGIN;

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
export function inColumns(nodes, trail) {
  const centre = trail.at(-1);
  const others = nodes.filter((node) => !trail.some((step) => step.same(node)));
  const leading = others.filter((node) => node.edgesTo(centre).not(".learned").nonempty());
  for (const [column, x] of [
    [leading, -COLUMN_WIDTH],
    [others.not(leading), COLUMN_WIDTH],
  ]) {
    column.forEach((node, row) => void node.position({ x, y: (row - (column.length - 1) / 2) * ROW_HEIGHT }));
  }
  trail.toReversed().forEach((node, back) => node.position({ x: 0, y: -back * 2.2 * ROW_HEIGHT }));
}
