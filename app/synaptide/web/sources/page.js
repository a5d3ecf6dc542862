// Each source, with its size, its last changes and whether its graph is up to date.

import { get } from "../api.js";
import { h } from "../dom.js";
import { follow } from "../live.js";
import { plainly } from "../messages.js";
import { badge, heading } from "../parts.js";
import { keepingThePlace } from "../reading-place.js";
import { empty, load } from "../states.js";
import { capital, count, moment, number } from "../wording.js";

const COMMIT_LETTERS = 10;
const LOOKS = { fresh: "good", stale: "warn", unknown: "plain" };

export function sourcesPage(_, signal) {
  const list = h("div.stack");
  const render = keepingThePlace(list, (sources) =>
    sources.length ? sources.map(card) : empty("No sources yet", "Run this in a repository.", "synaptide init"),
  );
  const refresh = (how) => load(list, fetchSources, render, how);
  refresh();
  follow(signal, refresh, { ofEveryProject: true });
  // A snapshot's files can change while the brain stays as it is.
  addEventListener("focus", () => refresh({ quietly: true }), { signal });
  return h("div.page.narrow", {}, heading("Sources", "The repositories and graphs that the brain knows."), list);
}

/** Asking for their freshness has the service read what has changed. So the counts are asked for after it. */
async function fetchSources() {
  const studies = (await get("study_status")).sources;
  const { sources } = await get("sources");
  return sources.map((source) => ({ ...source, study: studies.find((study) => study.source === source.source) }));
}

function card(source) {
  const freshness = source.study && h("div.stack", {}, renderStudy(source.study));
  const line = (term, value) => value && [h("dt", {}, term), h("dd", {}, value)];
  const address = new URLSearchParams(location.search);
  address.set("source", source.source);
  return h(
    "article.card.stack",
    { "data-id": source.source },
    h("div.row.between", {}, h("h2", {}, source.source), h("a", { href: `?${address}#explore` }, "Explore")),
    h(
      "dl",
      {},
      line("Freshness", freshness),
      line("Size", `${count(source.nodes, "node")}, ${count(source.edges, "edge")}`),
      line("Synced", moment(source.synced_at)),
      line("Last changes", changes(source.last_changes)),
      line("Commit", source.commit && h("code", {}, source.commit.slice(0, COMMIT_LETTERS))),
      line("Folder", source.path && h("code", {}, source.path)),
    ),
  );
}

function changes(counts) {
  const parts = ["nodes", "edges"].map((part) => {
    const verbs = ["created", "updated", "renamed", "deleted"].filter((verb) => counts[part]?.[verb]);
    return (
      verbs.length > 0 &&
      `${capital(part)}: ${verbs.map((verb) => `${number(counts[part][verb])} ${verb}`).join(", ")}.`
    );
  });
  return parts.filter(Boolean).join(" ");
}

function renderStudy(study) {
  const files = (verb, paths) =>
    paths.length > 0 &&
    h(
      "details",
      { "data-key": verb },
      h("summary", {}, `${count(paths.length, "file")} ${verb}`),
      h(
        "ul.where",
        {},
        paths.map((path) => h("li", {}, path)),
      ),
    );
  return [
    h("div", {}, badge(study.state, LOOKS[study.state]), " ", plainly(study.reason)),
    files("changed", study.changed),
    files("deleted", study.deleted),
    study.needs_llm &&
      h(
        "span.muted",
        {},
        `Reading them takes a language model${study.estimated_tokens ? `, and about ${count(study.estimated_tokens, "token")}` : ""}.`,
      ),
  ];
}
