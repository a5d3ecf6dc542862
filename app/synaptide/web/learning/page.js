// What the brain has learned from use and from feedback.

import { get } from "../api.js";
import { h } from "../dom.js";
import { bar, heading, itemLink, panel, table } from "../parts.js";
import { scope } from "../place.js";
import { empty, load } from "../states.js";
import { renderBeliefs } from "./beliefs.js";
import { lighthousePanel } from "./lighthouse.js";
import { preferencesPanel } from "./preferences.js";
import { regionsPanel } from "./regions.js";

const SHOWN = 10;

export function learningPage() {
  const [synapses, beliefs] = [h("div"), h("div")];
  const learned = () => get("synapses", { ...scope(), limit: SHOWN });
  load(synapses, learned, (reply) => renderSynapses(reply.synapses));
  load(beliefs, learned, (reply) => renderBeliefs(reply.beliefs));
  return h(
    "div.page",
    {},
    heading("Learning", "What goes together, what has helped, and how you like to be answered."),
    h(
      "div.columns",
      {},
      panel("Strongest synapses", "Things that are used together wire together.", synapses),
      h(
        "div.stack",
        {},
        lighthousePanel(),
        panel("Beliefs", "How likely each rated item is to be useful. A narrow curve is a sure one.", beliefs),
      ),
    ),
    preferencesPanel(),
    regionsPanel(),
  );
}

function renderSynapses(synapses) {
  if (!synapses.length)
    return empty("No synapses yet", "They form as you work. Your commits can make the first:", "synaptide learn --git");
  const end = ({ id, label, file }) => itemLink(id, file.endsWith(label) ? file.split("/").slice(-2).join("/") : label);
  const isMixed = new Set(synapses.map(({ namespace }) => namespace)).size > 1;
  const rows = synapses.map((synapse) => [
    ...synapse.ends.map(end),
    h(
      "span.strength",
      { title: `${synapse.namespace}: ${synapse.why}` },
      bar(synapse.weight),
      synapse.weight.toFixed(2),
    ),
    synapse.count,
    ...(isMixed ? [synapse.namespace] : []),
  ]);
  return table(["This", "With", "Weight", "Uses", ...(isMixed ? ["Namespace"] : [])], rows);
}
