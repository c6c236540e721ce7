import { count } from "../core/format.js";
import { html, nothing } from "../core/html.js";
import { redraw } from "../core/redraw.js";
import { button } from "./controls.js";

/**
 * Shows the start of a long list, and more on request, so that drawing stays quick.
 * @param {number} step how many items at first, and how many more each time
 */
export function inSteps(step) {
  let limit = step;
  return {
    /**
     * @template T
     * @param {T[]} items
     */
    first: (items) => items.slice(0, limit),

    /** @param {unknown[]} items */
    footer(items) {
      if (items.length <= limit) return nothing;
      const onClick = () => {
        limit += step;
        redraw();
      };
      return html`<div class="card-foot row">
        <span class="faint small grow">Showing ${count(limit)} of ${count(items.length)}</span
        >${button({ label: "Show more", look: "compact", onClick })}
      </div>`;
    },
  };
}
