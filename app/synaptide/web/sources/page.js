// Each source, with its size, its last changes and whether its graph is up to date.

import { get } from "../api.js";
import { h } from "../dom.js";
import { badge, heading } from "../parts.js";
import { empty, load } from "../states.js";
import { capital, count, moment, number } from "../wording.js";

const COMMIT_LETTERS = 10;
const LOOKS = { fresh: "good", stale: "warn", unknown: "plain" };

export function sourcesPage() {
  const list = h("div.stack");
  load(
    list,
    () => get("sources"),
    ({ sources }) =>
      sources.length
        ? sources.map(card)
        : empty("No sources yet", "Run this in a repository, then load the page again.", "synaptide init"),
  );
  return h("div.page.narrow", {}, heading("Sources", "The repositories and graphs that the brain knows."), list);
}

function card(source) {
  const freshness = h("div.stack", {}, h("span.muted", {}, "Checking…"));
  load(
    freshness,
    () => get("study_status", { source: source.source }),
    ({ sources }) => sources.map(renderStudy),
  );
  const line = (term, value) => value && [h("dt", {}, term), h("dd", {}, value)];
  const address = new URLSearchParams(location.search);
  address.set("source", source.source);
  return h(
    "article.card.stack",
    {},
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
      {},
      h("summary", {}, `${count(paths.length, "file")} ${verb}`),
      h(
        "ul.where",
        {},
        paths.map((path) => h("li", {}, path)),
      ),
    );
  return [
    h("div", {}, badge(study.state, LOOKS[study.state]), " ", study.reason),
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
