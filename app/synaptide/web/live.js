// Notices when the brain has changed, whoever changed it.

import { get } from "./api.js";
import { scope } from "./place.js";

const PAUSE_MILLISECONDS = 1500;
const CHANGED = "brainchange";

/** Calls `refresh` after each change, until the signal fires. It waits while the tab is hidden or a dialog is open. */
export function follow(signal, refresh, { ofEveryProject = false } = {}) {
  let shown;
  async function look() {
    if (signal.aborted) return;
    if (!document.hidden && !document.querySelector("dialog")) {
      const source = ofEveryProject ? undefined : scope().source;
      const { revision } = await get("revision", { source }).catch(() => ({}));
      // The first look counts as a change too, since one may have come while the page was loading.
      if (revision !== undefined && revision !== shown && !signal.aborted) {
        dispatchEvent(new Event(CHANGED));
        await refresh({ quietly: true });
      }
      shown = revision;
    }
    setTimeout(look, PAUSE_MILLISECONDS);
  }
  setTimeout(look, PAUSE_MILLISECONDS);
}

/** For a part that loads by itself: calls `refresh` after each change, until the element has left the page. */
export function onChangeWhileShown(element, refresh) {
  const listener = () => (element.isConnected ? refresh({ quietly: true }) : removeEventListener(CHANGED, listener));
  addEventListener(CHANGED, listener);
}
