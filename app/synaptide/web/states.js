// What the user sees while waiting, when there is nothing, and when something went wrong.

import { fill, h } from "./dom.js";
import { button } from "./parts.js";

const TOAST_MILLISECONDS = 8000;
const latestLoad = new WeakMap();

export function empty(title, advice, command) {
  return h("div.state", {}, h("strong", {}, title), h("p", {}, advice), command && h("code", {}, command));
}

/** Fills the element with what `render` makes of what `fetching` gives. A newer load of it takes over. */
export async function load(element, fetching, render) {
  const token = Symbol();
  latestLoad.set(element, token);
  element.ariaBusy = true;
  let content;
  try {
    const fetched = await fetching();
    if (latestLoad.get(element) === token) content = render(fetched);
  } catch (error) {
    const again = button("Try again", () => load(element, fetching, render));
    content = h(
      "div.state.failed",
      { role: "alert" },
      h("strong", {}, "That did not work"),
      h("p", {}, error.message),
      again,
    );
  }
  if (latestLoad.get(element) !== token) return;
  const hadFocus = element.contains(document.activeElement);
  fill(element, content);
  element.ariaBusy = false;
  if (hadFocus && !element.contains(document.activeElement)) {
    element.tabIndex = -1; // Keyboard users go on from here, not from the top of the page.
    element.focus({ preventScroll: true });
  }
}

export function toast(text, { undo, failed } = {}) {
  const undoing = attempt(async () => {
    note.remove();
    await undo();
  });
  const note = h(failed ? "div.toast.failed" : "div.toast", {}, h("span", {}, text), undo && button("Undo", undoing));
  fill(document.getElementById("toasts"), note);
  setTimeout(() => note.remove(), TOAST_MILLISECONDS);
}

/** The action as a handler that reports its failure. */
export function attempt(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      toast(error.message, { failed: true });
    }
  };
}
