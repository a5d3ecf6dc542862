// Keeps the reader's place when something that they are reading is drawn again.

/**
 * Returns a function that renders as `render` does. Once its result has replaced the element's content, the same folds
 * are open, the same texts are unfolded, and the code is scrolled as far as before.
 * @template T
 * @param {HTMLElement} element
 * @param {(fetched: T) => unknown} render
 * @returns {(fetched: T) => unknown}
 */
export function keepingThePlace(element, render) {
  return (fetched) => {
    const opened = new Set(folds(element).flatMap((fold) => (fold.open ? [keyOf(fold)] : [])));
    const offsets = new Map(blocks(element).map((block) => [keyOf(block), [block.scrollLeft, block.scrollTop]]));
    const folded = new Set(unfolders(element).map(keyOf));
    const entries = new Set([...element.querySelectorAll("[data-id]"), element].map(entryOf));
    const focused = element.contains(document.activeElement) && document.activeElement?.closest("[data-key]");
    const focusedKey = focused && keyOf(focused);
    const { scrollTop } = element;
    const wasShown = element.childElementCount > 0;
    // The caller puts the result on the page before anything else can run.
    queueMicrotask(() => {
      for (const fold of folds(element)) fold.open ||= opened.has(keyOf(fold));
      for (const more of unfolders(element)) {
        if (wasShown && entries.has(entryOf(more)) && !folded.has(keyOf(more))) more.click();
      }
      for (const block of blocks(element)) {
        const [left, top] = offsets.get(keyOf(block)) ?? [];
        if (top !== undefined) block.scrollTo(left, top);
      }
      const same = all(element, "[data-key]").find((each) => keyOf(each) === focusedKey);
      (same?.querySelector(":scope > summary") ?? same)?.focus({ preventScroll: true });
      element.scrollTop = scrollTop;
    });
    return render(fetched);
  };
}

/** @type {(element: HTMLElement, selector: string) => any[]} */
const all = (element, selector) => [...element.querySelectorAll(selector)];
/** @type {(element: HTMLElement) => HTMLDetailsElement[]} */
const folds = (element) => all(element, "details[data-key]");
/** @type {(element: HTMLElement) => HTMLElement[]} */
const blocks = (element) => all(element, "pre[data-key]");
/** @type {(element: HTMLElement) => HTMLElement[]} */
const unfolders = (element) => all(element, "[data-unfolds]");
/** @type {(part: Element) => string} */
const entryOf = (part) => part.closest("[data-id]")?.getAttribute("data-id") ?? "";
/** @type {(part: Element) => string} */
const keyOf = (part) => `${entryOf(part)} ${part.getAttribute("data-key") ?? part.getAttribute("data-unfolds")}`;
