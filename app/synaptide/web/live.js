// Notices when the brain has changed, whoever changed it.

import { get } from "./api.js";
import { scope } from "./place.js";

const PAUSE_MILLISECONDS = 1500;

/** Calls `refresh` after each change, until the signal fires. It waits while the tab is hidden or a dialog is open. */
export function follow(signal, refresh) {
  let shown;
  async function look() {
    if (signal.aborted) return;
    if (!document.hidden && !document.querySelector("dialog")) {
      const { revision } = await get("revision", { source: scope().source }).catch(() => ({}));
      // The first look counts as a change too, since one may have come while the page was loading.
      if (revision !== undefined && revision !== shown && !signal.aborted) await refresh({ quietly: true });
      shown = revision;
    }
    setTimeout(look, PAUSE_MILLISECONDS);
  }
  setTimeout(look, PAUSE_MILLISECONDS);
}
