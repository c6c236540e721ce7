/** Keeps rows from moving while someone is trying to act on them. */

import { redraw } from "../core/redraw.js";

/** A finger gives no warning of where it will land, so after a touch no list sorts itself again. */
let byTouch = matchMedia("(hover: none)").matches;
let visit = 0;

addEventListener("pointerdown", ({ pointerType }) => (byTouch = pointerType === "touch"), true);
addEventListener("hashchange", () => visit++);
addEventListener("focusout", redraw);

/**
 * An order that follows the figures, except while the pointer or the keyboard is in the list. Then
 * rows keep their places, and new ones join at the end. Asking for another order always gives it.
 * @param {string} selector finds the list
 */
export function steadyOrder(selector) {
  let last = { view: "", places: /** @type {Map<string, number>} */ (new Map()) };

  /**
   * @template {{ name: string }} T
   * @param {T[]} sorted
   */
  return (sorted) => {
    const view = visit + location.hash;
    const inUse = byTouch || document.querySelector(`${selector}:is(:hover, :has(:focus-visible))`);
    const place = (/** @type {T} */ { name }) => last.places.get(name) ?? last.places.size;
    const rows =
      inUse && last.view === view ? sorted.toSorted((a, b) => place(a) - place(b)) : sorted;
    last = { view, places: new Map(rows.map(({ name }, i) => [name, i])) };
    return rows;
  };
}
