// Keeps track of how much of a long list is shown, and offers to show more.

import { button } from "./parts.js";
import { number } from "./wording.js";

/** The service returns at most this many entries for one request. */
export const MOST_AT_ONCE = 1000;

export class Pager {
  #first;
  #most;
  #refresh;

  /**
   * @param {number} first The list shows this many entries at first.
   * @param {() => unknown} refresh Loads the list again, with at most `limit` entries.
   * @param {number} [most] The list never grows past this. Only one that is fetched in parts can exceed the default.
   */
  constructor(first, refresh, most = MOST_AT_ONCE) {
    this.#first = first;
    this.#refresh = refresh;
    this.#most = most;
    this.limit = first;
  }

  /** Goes back to the first entries, as after a change of the list's filter. */
  reset() {
    this.limit = this.#first;
  }

  /**
   * Returns the button that doubles the list, or null if the list cannot grow.
   * @param {number} total The list has this many entries in all.
   * @returns {HTMLElement | null}
   */
  moreButton(total) {
    const left = total - this.limit;
    if (left <= 0 || this.limit >= this.#most) return null;
    return button(`Show more (${number(left)} left)`, () => {
      this.limit = Math.min(2 * this.limit, this.#most);
      this.#refresh();
    });
  }
}
