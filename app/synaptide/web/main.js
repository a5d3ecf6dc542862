// Starts the explorer, and shows the page that the address names.

import { get } from "./api.js";
import { cypherPage } from "./cypher/page.js";
import { h } from "./dom.js";
import { explorePage } from "./explore/page.js";
import { factsPage } from "./facts/page.js";
import { learningPage } from "./learning/page.js";
import { currentPlace, go, scope, setSource } from "./place.js";
import { sourcesPage } from "./sources/page.js";
import { startTheme } from "./theme.js";

// A page takes its options and a signal that fires when it is left, and gives its element.
const PAGES = new Map([
  ["explore", explorePage],
  ["facts", factsPage],
  ["cypher", cypherPage],
  ["learning", learningPage],
  ["sources", sourcesPage],
]);
const main = document.querySelector("main");
const project = document.getElementById("project");
let visit = new AbortController();

function showPage() {
  const { page: asked, options } = currentPlace();
  const page = PAGES.has(asked) ? asked : "explore";
  visit.abort();
  visit = new AbortController();
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#${page}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Synaptide`;
  }
  project.value = scope().source ?? "";
  project.hidden = page === "cypher" || page === "sources";
  main.replaceChildren(PAGES.get(page)(options, visit.signal));
  if (document.activeElement === document.body) main.focus();
}

async function listProjects() {
  // Each page says so itself when the service does not answer.
  const { sources } = await get("sources").catch(() => ({ sources: [] }));
  const names = new Set([...sources.map(({ source }) => source), scope().source].filter(Boolean));
  project.append(...[...names].map((name) => h("option", { value: name }, name)));
  project.value = scope().source ?? "";
}

function focusSearch(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, dialog")) return;
  event.preventDefault();
  if (!document.getElementById("search")) go("explore");
  document.getElementById("search").select();
}

startTheme(document.getElementById("theme"));
project.addEventListener("change", () => setSource(project.value));
addEventListener("popstate", showPage);
addEventListener("keydown", focusSearch);
showPage();
listProjects();
