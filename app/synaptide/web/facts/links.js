// Picks what a fact is about, by searching for it.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { dot, field } from "../parts.js";
import { scope, scopedSources } from "../place.js";
import { load } from "../states.js";
import { place } from "../wording.js";

const SUGGESTIONS = 5;
const PAUSE_MILLISECONDS = 200;
const PATH = /^\S*[./]\S+$|^[A-Z][A-Za-z]*file$|^[A-Z]+$/;

export function linkPicker(first) {
  const chosen = new Map(first.map(({ id, label }) => [id, label]));
  const [chips, suggestions] = [h("div.chips"), h("div.suggestions")];
  const input = h("input", {
    type: "search",
    placeholder: "Search for a symbol or a file",
    autocomplete: "off",
    oninput: suggestSoon,
    onkeydown: goToSuggestions,
  });
  let timer;

  function suggestSoon() {
    clearTimeout(timer);
    timer = setTimeout(suggest, PAUSE_MILLISECONDS);
  }

  function suggest() {
    const query = input.value.trim();
    const search = async () =>
      query ? post("search", { query, limit: SUGGESTIONS, sources: scopedSources(), user: scope().user }) : null;
    load(suggestions, search, (found) => found && offers(found.hits, query));
  }

  // Search knows no file that is outside the graph, so a path may also be taken as typed.
  function offers(hits, typed) {
    const isNewPath = PATH.test(typed) && !hits.some((hit) => hit.file === typed);
    const all = isNewPath ? [{ id: typed, label: typed, kind: "file", file: "this path" }, ...hits] : hits;
    return all.length ? all.map(suggestion) : h("p.muted", {}, "Nothing matches.");
  }

  function suggestion(hit) {
    const onclick = () => change(() => chosen.set(hit.id, hit.label));
    return h(
      "button.link",
      { type: "button", onclick },
      dot(hit),
      h("span", {}, hit.label),
      h("span.where", {}, place(hit)),
    );
  }

  function goToSuggestions(event) {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    suggestions.querySelector("button")?.focus();
  }

  function change(step) {
    step();
    input.value = "";
    input.focus();
    suggest();
    showChips();
  }

  function showChips() {
    const chip = ([id, label]) =>
      h(
        "button",
        { type: "button", "aria-label": `Unlink ${label}`, onclick: () => change(() => chosen.delete(id)) },
        `${label} ×`,
      );
    fill(chips, [...chosen].map(chip));
  }

  showChips();
  return {
    element: h("div.stack", {}, field("It is about", input), suggestions, chips),
    ids: () => [...chosen.keys()],
  };
}
