/** Why an adaptive bulkhead has its size, in words. */

import { clock, count, latency } from "../core/format.js";
import { html } from "../core/html.js";

/** @import { AdaptiveLimit, LimitMove, LimitReason } from "../core/model.js" */

const LISTED_MOVES = 3;

/** @type {Record<LimitReason, (took: string, usual: string) => string>} */
const BECAUSE = {
  STARTING: () => "too few calls have ended to judge by",
  DEMAND: () => "the load is light, so it only leaves room for a burst",
  LATENCY_LOW: (took) => `calls were refused, yet took only ${took}`,
  LATENCY_HIGH: (took, usual) => `calls took ${took}, against ${usual} with no queue`,
  TIMEOUTS: () => "most calls timed out",
  STALLED: () => "no call had ended for a long time",
  PROBING: () => "it is trying fewer calls, to see whether latency falls",
  PROBED: (_, usual) => `a probe found that calls take ${usual} with no queue`,
  SLOWER: (_, usual) => `calls now take ${usual} even when there are fewer`,
};

/** @param {Pick<AdaptiveLimit, "reason" | "latency" | "baseline">} move */
const because = ({ reason, latency: took, baseline }) =>
  BECAUSE[reason](latency(took), latency(baseline));

/**
 * Such as "20 → 6: calls took 80 ms, against 25 ms with no queue".
 * @param {LimitMove} move
 */
export const moveText = (move) => `${count(move.from)} → ${count(move.to)}: ${because(move)}`;

/**
 * The rest of the bulkhead's entry among the guards.
 * @param {AdaptiveLimit} adaptive
 */
export function adaptiveState({ ceiling, latency: took, baseline, reason, moves }) {
  const now =
    baseline == null || reason === "STARTING"
      ? `It starts there, since ${BECAUSE.STARTING("", "")}.`
      : `Calls take ${latency(took)} on average, and ${latency(baseline)} with no queue.`;
  return html`<p class="faint small">Its size follows latency, up to ${count(ceiling)}. ${now}</p>
    ${moves
      .slice(-LISTED_MOVES)
      .toReversed()
      .map(
        (move) =>
          html`<p class="small" data-move=${move.reason}>
            <time class="faint">${clock(move.time)}</time> ${moveText(move)}.
          </p>`,
      )}`;
}
