// What the brain has learned from use and from feedback.

import { get } from "../api.js";
import { h } from "../dom.js";
import { follow } from "../live.js";
import { inPlainWords } from "../messages.js";
import { Pager } from "../pager.js";
import { bar, heading, itemLink, panel, searchField, table } from "../parts.js";
import { note, scope } from "../place.js";
import { empty, load } from "../states.js";
import { projectInHand } from "../user.js";
import { capital } from "../wording.js";
import { renderBeliefs } from "./beliefs.js";
import { lighthousePanel } from "./lighthouse.js";
import { preferencesPanel } from "./preferences.js";
import { regionsPanel } from "./regions.js";

const PAGE = 10;
const STRENGTH =
  "Strength grows each time the two are used together, and fades while they are not. It is the sum of three parts, " +
  "which fade over days, months and years. It has no upper limit, so the bars compare each pair with the strongest.";

export function learningPage({ q }, signal) {
  const [synapses, beliefs] = [h("div.stack"), h("div")];
  const pager = new Pager(PAGE, refresh);

  function refresh(how) {
    const asked = q ? { ref: q, source: projectInHand() } : {};
    const fetching = () =>
      get("synapses", { ...scope(), ...asked, limit: pager.limit }).catch(async (error) => {
        if (error.kind !== "not-found" && error.kind !== "ambiguous") throw error;
        return { doubt: await inPlainWords(error.message) };
      });
    const render = ({ doubt, synapses, total }) =>
      doubt ? h("p.note", {}, doubt) : [renderSynapses(synapses, q), pager.moreButton(total)];
    return load(synapses, fetching, render, how);
  }

  const narrowing = searchField("Only the pairs of this file or symbol", q, (ref) => {
    note("learning", { q: (q = ref) });
    refresh();
  });
  refresh();
  follow(signal, refresh);
  load(
    beliefs,
    () => get("synapses", { ...scope(), limit: 100 }),
    (reply) => renderBeliefs(reply.beliefs),
  );
  return h(
    "div.page",
    {},
    heading("Learning", "What goes together, what has helped, and how you like to be answered."),
    h(
      "div.columns",
      {},
      panel(
        "Strongest synapses",
        "Things that are used together wire together.",
        h("div.row", {}, narrowing),
        synapses,
      ),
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

/** The service keeps only the stems of the words that were asked. */
const inWords = (why) =>
  why
    .replace("potentiated", "well established")
    .replace("only tagged, so it", "it")
    .replace(/; after words like (.*)/, (_, listed) => {
      const stems = listed.split(", ").filter((stem) => /\D/.test(stem));
      return stems.length ? `; after words such as ${stems.join("…, ")}…` : "";
    });

function renderSynapses(synapses, subject) {
  if (!synapses.length && subject) return empty("It has no pairs", "It has not been used with anything yet.");
  if (!synapses.length)
    return empty("No synapses yet", "They form as you work. Your commits can make the first:", "synaptide learn --git");
  const end = ({ id, label, file }) => itemLink(id, file.endsWith(label) ? file.split("/").slice(-2).join("/") : label);
  const why = ({ why, namespace }) =>
    `${capital(inWords(why))}.${namespace.startsWith("branch:") ? ` On ${namespace.slice(7)}.` : ""}`;
  const rows = synapses.map((synapse) => [
    [synapse.ends.map(end).flatMap((link, at) => [at > 0 && " with ", link]), h("p.muted", {}, why(synapse))],
    h("span.strength", {}, bar(synapse.strength / (synapses[0].strength || 1)), synapse.strength.toFixed(2)),
  ]);
  return [table(["Pair, and why", "Strength"], rows), h("p.muted", {}, STRENGTH)];
}
