// What the user sees while waiting, when there is nothing, and when something went wrong.

import { fill, h } from "./dom.js";
import { inPlainWords } from "./messages.js";
import { button } from "./parts.js";

const TOAST_MILLISECONDS = 8000;
const latestLoad = new WeakMap();
const shown = new WeakMap();

export function empty(title, advice, command) {
  return h("div.state", {}, h("strong", {}, title), h("p", {}, advice), command && h("code", {}, command));
}

/**
 * Fills the element with what `render` makes of what `fetching` gives. A newer load of it takes over.
 * One that the user did not ask for is done `quietly`: it shows no failure, and leaves alone what has not changed.
 * A failure's message goes through `wording`. Its “Try again” calls `retry`, or else repeats this load.
 */
export async function load(element, fetching, render, { quietly, onfail, retry, wording = inPlainWords } = {}) {
  while (quietly && element.ariaBusy === "true") await latestLoad.get(element).promise;
  const token = Promise.withResolvers();
  latestLoad.set(element, token);
  const isLatest = () => latestLoad.get(element) === token;
  if (!quietly) element.ariaBusy = true;
  try {
    const fetched = await fetching();
    const said = JSON.stringify(fetched);
    if (isLatest() && !(quietly && said === shown.get(element))) show(element, render(fetched), said);
  } catch (error) {
    if (quietly || !isLatest()) return;
    const message = await wording(error.message);
    if (!isLatest()) return;
    const again = button("Try again", retry ?? (() => load(element, fetching, render, { onfail, wording })));
    const parts = [h("strong", {}, "That did not work"), h("p", {}, message), again];
    show(element, h("div.state.failed", { role: "alert" }, parts));
    onfail?.();
  } finally {
    token.resolve();
  }
}

/** The keyboard stays with the same entry, if that is still there. */
function show(element, content, said) {
  const hadFocus = element.contains(document.activeElement);
  const entry = hadFocus && document.activeElement.closest("[data-id]")?.dataset.id;
  fill(element, content);
  shown.set(element, said);
  element.ariaBusy = false;
  if (hadFocus && !element.contains(document.activeElement)) {
    element.tabIndex = -1; // Keyboard users go on from here, not from the top of the page.
    const same = [...element.querySelectorAll("[data-id]")].find(({ dataset }) => dataset.id === entry);
    (same ?? element).focus({ preventScroll: true });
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
      toast(await inPlainWords(error.message), { failed: true });
    }
  };
}
