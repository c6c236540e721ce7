import { share } from "../core/format.js";
import { html } from "../core/html.js";
import { OUTCOMES, total } from "../core/outcomes.js";

/** @import { Outcomes } from "../core/model.js" */

/** @param {Outcomes} counts */
export function outcomeBar(counts) {
  return html`<div class="bar">
    ${OUTCOMES.filter(({ key }) => counts[key] > 0).map(({ key, colour }) => html`<span .style=${`flex:${counts[key]};--tone:var(${colour})`}></span>`)}
  </div>`;
}

/**
 * Each outcome's share in words: the commonest trouble first, and successes last.
 * @param {Outcomes} counts
 */
export function outcomeShares(counts) {
  return OUTCOMES.filter(({ key }) => counts[key] > 0)
    .sort(
      (a, b) => Number(a.key === "ok") - Number(b.key === "ok") || counts[b.key] - counts[a.key],
    )
    .map(({ key, label }) => `${share(counts[key], total(counts))} ${label}`);
}
