// Beliefs, with the curve of the chosen one.

import { fill, h, svg } from "../dom.js";
import { empty } from "../states.js";
import { percent } from "../wording.js";

const [WIDTH, HEIGHT, AXIS, STEPS] = [480, 110, 20, 160];

export function renderBeliefs(beliefs) {
  if (!beliefs.length)
    return empty(
      "Nothing is rated yet",
      "Agents rate the hits of a brief, and so can you:",
      "synaptide feedback BRIEF REF --useful",
    );
  const chart = h("div", {}, curve(beliefs[0]));
  const options = beliefs.map((belief) => h("option", {}, `${percent(belief.mean)} · ${belief.label}`));
  const onchange = ({ target }) => fill(chart, curve(beliefs[target.selectedIndex]));
  return h("div.stack", {}, h("select", { "aria-label": "Belief", onchange }, options), chart);
}

/** The density of Beta(alpha, beta), scaled to its peak, which spares the normalising constant. */
function curve({ alpha, beta, mean }) {
  const chances = Array.from({ length: STEPS }, (_, step) => (step + 0.5) / STEPS);
  const logs = chances.map((chance) => (alpha - 1) * Math.log(chance) + (beta - 1) * Math.log(1 - chance));
  const peak = Math.max(...logs);
  const points = chances
    .map((chance, step) => `${chance * WIDTH},${HEIGHT - (HEIGHT - 4) * Math.exp(logs[step] - peak)}`)
    .join(" ");
  const summary = `${percent(mean)} useful (α ${+alpha.toFixed(1)}, β ${+beta.toFixed(1)})`;
  const caption = (x, anchor, text) => svg("text", { x, y: HEIGHT + AXIS - 4, "text-anchor": anchor }, text);
  return svg(
    "svg.curve",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT + AXIS}`, role: "img", "aria-label": summary },
    svg("polygon", { points: `0,${HEIGHT} ${points} ${WIDTH},${HEIGHT}` }),
    svg("polyline", { points }),
    svg("line", { x1: mean * WIDTH, x2: mean * WIDTH, y1: 0, y2: HEIGHT }),
    [caption(0, "start", "never"), caption(WIDTH / 2, "middle", summary), caption(WIDTH, "end", "always")],
  );
}
