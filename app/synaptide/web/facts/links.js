// Picks what a fact is about, by its name or path, or by searching for it.

import { getItem, post, unlessUnnamed } from "../api.js";
import { fill, h } from "../dom.js";
import { dot, field } from "../parts.js";
import { scope } from "../place.js";
import { load } from "../states.js";
import { isFact, place } from "../wording.js";

const SUGGESTIONS = 5;
const PAUSE_MILLISECONDS = 200;
const PATH = /^\S*[./]\S+$|^[A-Z][A-Za-z]*file$|^[A-Z]+$/;

/** `projectNow` gives the project in which names are looked up, if there is one. */
export function linkPicker(first, projectNow) {
  const chosen = new Map(first.map(({ id, label }) => [id, label]));
  const [chips, suggestions] = [h("div.chips"), h("div.suggestions")];
  const input = h("input", {
    type: "search",
    placeholder: "A symbol, a path, or words to search for",
    autocomplete: "off",
    oninput: suggestSoon,
    onkeydown: goToSuggestions,
  });
  const named = (typed) => getItem(typed, { source: projectNow(), limit: 0 }).catch(unlessUnnamed);
  let timer;

  function suggestSoon() {
    clearTimeout(timer);
    timer = setTimeout(suggest, PAUSE_MILLISECONDS);
  }

  function suggest() {
    clearTimeout(timer);
    const shown = (all) => all && (all.length ? all.map(suggestion) : h("p.muted", {}, "Nothing matches."));
    return load(suggestions, () => offers(input.value.trim()), shown);
  }

  /** What the text names comes first. Search knows no file outside the graph, so a path may also be taken as typed. */
  async function offers(query) {
    if (!query) return null;
    const sources = projectNow() && [projectNow(), "remember"];
    const [exact, { hits }] = await Promise.all([
      named(query),
      post("search", { query, limit: SUGGESTIONS, sources, user: scope().user, snippets: false }),
    ]);
    const isNewPath = !exact && PATH.test(query) && !hits.some((hit) => `/${hit.file}`.endsWith(`/${query}`));
    const asTyped = isNewPath && { id: query, label: query, kind: "file", file: "a file that is not read yet" };
    return [exact && asLink(exact, query), ...hits.filter((hit) => hit.id !== exact?.id), asTyped].filter(Boolean);
  }

  function suggestion(hit) {
    const onclick = () => change(() => chosen.set(hit.id, hit.label));
    const project = !projectNow() && !isFact(hit.id) && hit.source;
    const where = h("span.where", {}, [project, place(hit)].filter(Boolean).join(" · "));
    return h("button.link", { type: "button", onclick }, dot(hit), h("span", {}, hit.label), where);
  }

  async function goToSuggestions(event) {
    if (event.key !== "ArrowDown" && !(event.key === "Enter" && input.value.trim())) return;
    event.preventDefault();
    await suggest();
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

  /** What is still in the field counts too, if it names one thing. */
  async function ids() {
    const typed = input.value.trim();
    const exact = typed && (await named(typed));
    if (typed && !exact) {
      await suggest();
      throw new Error(`What do you mean by “${typed}”? Choose a suggestion, or clear that field.`);
    }
    return [...chosen.keys(), ...(exact ? [asLink(exact, typed).id] : [])];
  }

  const hasUnlinked = () => first.some(({ id }) => !chosen.has(id));
  showChips();
  return { element: h("div.stack", {}, field("It is about", input), suggestions, chips), ids, hasUnlinked };
}

/** A file that has no node of its own gets one only when it is linked by its path. */
const asLink = (item, typed) => (item.source === "file" ? { ...item, id: typed } : item);
