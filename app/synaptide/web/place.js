// The address holds where the user is (#page?options) and what they see (?source=&user=), so it can be linked to.

export function currentPlace() {
  const [page, options] = location.hash.slice(1).split(/\?(.*)/s);
  return { page, options: Object.fromEntries(new URLSearchParams(options)) };
}

export function linkTo(page, options = {}) {
  const given = new URLSearchParams(Object.entries(options).filter(([, value]) => value)).toString();
  return `#${page}${given && "?"}${given}`;
}

/** Notes a step within the page that is shown, for the Back button. */
export function mark(page, options) {
  if (location.hash !== linkTo(page, options)) history.pushState(null, "", linkTo(page, options));
}

/** The same for what is being typed, which is no step. */
export function note(page, options) {
  history.replaceState(null, "", linkTo(page, options));
}

export function go(page, options) {
  mark(page, options);
  dispatchEvent(new PopStateEvent("popstate"));
}

export function scope() {
  const query = new URLSearchParams(location.search);
  return { source: query.get("source") || undefined, user: query.get("user") || undefined };
}

/** The project's name and that of the facts of no project; undefined for all projects. */
export function scopedSources() {
  return scope().source && [scope().source, "remember"];
}

/** Puts a project in the address that the page was opened with, and keeps the rest of that address. */
export function startInSource(source) {
  const url = new URL(location);
  url.searchParams.set("source", source);
  history.replaceState(history.state, "", url);
}

export function setSource(source) {
  const url = new URL(location);
  if (source) url.searchParams.set("source", source);
  else url.searchParams.delete("source");
  const { page, options } = currentPlace();
  url.hash = linkTo(page, { q: options.q, tab: options.tab }); // Any node that was open is the other project's.
  history.pushState(null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}
