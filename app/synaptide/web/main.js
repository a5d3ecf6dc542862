// Starts the explorer, and shows the page that the address names.

import { signOut } from "./api.js";
import { changePage } from "./change/page.js";
import { cypherPage } from "./cypher/page.js";
import { fill, h } from "./dom.js";
import { explorePage } from "./explore/page.js";
import { factsPage } from "./facts/page.js";
import { journalPage } from "./journal/page.js";
import { learningPage } from "./learning/page.js";
import { currentPlace, go, scope, setSource, startInSource } from "./place.js";
import { reviewPage } from "./review/page.js";
import { rulesPage } from "./rules/page.js";
import { sourcesPage } from "./sources/page.js";
import { attempt, empty } from "./states.js";
import { startTheme } from "./theme.js";
import { describeUser, hasToken, loadUser, user } from "./user.js";

// A page takes its options and a signal that fires when it is left, and gives its element.
const PAGES = new Map([
  ["explore", explorePage],
  ["review", reviewPage],
  ["change", changePage],
  ["facts", factsPage],
  ["rules", rulesPage],
  ["journal", journalPage],
  ["cypher", cypherPage],
  ["learning", learningPage],
  ["sources", sourcesPage],
]);
const main = document.querySelector("main");
const project = document.getElementById("project");
const signOutButton = document.getElementById("sign-out");
let visit = new AbortController();
let isSignedIn = false;

function showPage() {
  const { page: asked, options } = currentPlace();
  const page = PAGES.has(asked) ? asked : "explore";
  visit.abort();
  visit = new AbortController();
  for (const link of document.querySelectorAll(".top nav a")) {
    link.ariaCurrent = link.hash === `#${page}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · Synaptide`;
  }
  showUser();
  project.hidden = page === "cypher" || page === "sources";
  const isUnknown = isSignedIn && !project.hidden && scope().source && !user.projects.includes(scope().source);
  main.replaceChildren(isUnknown ? unknownProject() : PAGES.get(page)(options, visit.signal));
  if (document.activeElement === document.body) main.focus();
}

function unknownProject() {
  const known = user.projects.length ? "Choose another above, or run" : "Run";
  return empty(`You have no project named “${scope().source}”`, `${known} this in its repository:`, "synaptide init");
}

function showUser() {
  const names = new Set([...user.projects, scope().source].filter(Boolean));
  const option = (name) => h("option", { value: name }, name || "All projects");
  fill(project, ["", ...names].map(option)).value = scope().source ?? "";
  document.getElementById("who").textContent = describeUser();
  signOutButton.hidden = !hasToken();
}

// Each page says so itself when the service does not answer.
const signIn = () =>
  loadUser().then(
    () => (isSignedIn = true),
    () => {},
  );

function focusSearch(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, dialog")) return;
  event.preventDefault();
  if (!document.getElementById("search")) go("explore");
  document.getElementById("search")?.select();
}

startTheme(document.getElementById("theme"));
project.addEventListener("change", () => setSource(project.value));
signOutButton.addEventListener("click", attempt(signOut));
await signIn();
if (user.is_limited && user.projects.length === 1 && !scope().source) startInSource(user.projects[0]);
// After signing out, Back may bring this page out of the browser's memory with all that it showed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("popstate", showPage);
addEventListener("keydown", focusSearch);
addEventListener("focus", async () => {
  const before = JSON.stringify(user);
  await signIn();
  if (before !== JSON.stringify(user)) showUser();
});
showPage();
