// The small pieces that the pages share.

import { h } from "./dom.js";
import { linkTo } from "./place.js";
import { mayWrite } from "./user.js";
import { family, number, percent, shortened } from "./wording.js";

const PAUSE_MILLISECONDS = 200;
const UNFOLDED = 5;

export const button = (label, onclick, look = "plain") => h(`button.${look}`, { type: "button", onclick }, label);
export const badge = (text, look = "plain") => h(`span.badge.${look}`, {}, text);
export const dot = (item) => h(`span.dot.${family(item)}`);
export const field = (label, control) => h("label.field", {}, h("span", {}, label), control);
export const itemLink = (id, label) => h("a", { href: linkTo("explore", { node: id }) }, label);
export const bar = (share) => h("span.bar", { style: { "--share": percent(Math.min(1, Math.abs(share))) } });

/** A button that changes the memory. What it changed may move another under the pointer, so a double click is one. */
export function changing(label, onclick, look) {
  const made = button(label, (event) => event.detail > 1 || onclick(event), look);
  made.disabled = !mayWrite();
  if (made.disabled) made.title = "Your token may only read.";
  return made;
}

/** A text that is cut at first. */
export function longText(selector, text, most) {
  const element = h(selector, {}, shortened(text, most));
  if (element.textContent === text) return element;
  function unfold() {
    element.textContent = text;
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }
  element.append(" ", button("Show all", unfold, "quiet"));
  return element;
}

/** A list whose rows after the first few are folded away. `key` tells it from the other lists beside it. */
export function folded(key, rows, total = rows.length) {
  const rest = rows.slice(UNFOLDED);
  return h(
    "div",
    {},
    h("ul", {}, rows.slice(0, UNFOLDED)),
    rest.length > 0 && h("details", { "data-key": key }, h("summary", {}, `${rest.length} more`), h("ul", {}, rest)),
    total > rows.length && h("p.muted", {}, `These are the first ${number(rows.length)} of ${number(total)}.`),
  );
}

function explained(text, look, title) {
  return Object.assign(badge(text, look), { title });
}

export function warnings({ stale, changed, nearby, branch, status }) {
  return [
    stale && explained("stale", "bad", "Something that it is about has gone."),
    changed && explained("code changed", "warn", "The lines that it rests on have been edited."),
    nearby &&
      explained("change nearby", "plain", "Its own lines are as they were, but code close to them has changed."),
    branch && badge(`from ${branch}, not merged`, "warn"),
    status && badge(status, "warn"),
  ];
}

/** A field that narrows a list as one types. */
export function searchField(label, value, onchange) {
  let timer;
  function oninput({ target }) {
    clearTimeout(timer);
    timer = setTimeout(() => target.isConnected && onchange(target.value.trim()), PAUSE_MILLISECONDS);
  }
  const attributes = { id: "search", type: "search", autocomplete: "off", "aria-label": label, placeholder: label };
  return h("input.wide", { ...attributes, value, oninput });
}

export function heading(title, about, ...actions) {
  return h("header.heading", {}, h("div", {}, h("h1", {}, title), h("p.muted", {}, about)), actions);
}

export function panel(title, about, ...children) {
  return h("section.card", { "aria-label": title }, h("h2", {}, title), h("p.muted.about", {}, about), children);
}

export const section = (title, ...children) => h("section", {}, h("h3.eyebrow", {}, title), children);

export function table(columns, rows) {
  const head = h(
    "tr",
    {},
    columns.map((column) => h("th", { scope: "col" }, column)),
  );
  const body = rows.map((row) =>
    h(
      "tr",
      {},
      row.map((cell) => h("td", {}, cell)),
    ),
  );
  return h("div.scrolls", { tabindex: 0 }, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

export function form(selector, onsubmit, ...children) {
  function submit(event) {
    event.preventDefault();
    onsubmit(Object.fromEntries(new FormData(event.target)));
  }
  return h(selector, { onsubmit: submit }, children);
}

/** A row of buttons of which one is pressed. `choices` has the labels by their values. */
export function switcher(choices, chosen, onchoose) {
  const buttons = Object.entries(choices).map(([value, label]) => {
    function choose(event) {
      for (const other of buttons) other.ariaPressed = other === event.currentTarget;
      onchoose(value);
    }
    return h("button", { type: "button", "aria-pressed": String(value === chosen), onclick: choose }, label);
  });
  return h("div.switcher", { role: "group" }, buttons);
}
