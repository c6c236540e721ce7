import { html, repeat } from "../core/html.js";
import { shortName } from "../core/names.js";
import { icon } from "./icon.js";
import { targetName } from "./target-name.js";

/** @import { Insight } from "../core/model.js" */

const LOOKS = /** @type {const} */ ({
  CRITICAL: { rank: 0, tone: "bad", picture: "alert", word: "Critical" },
  WARNING: { rank: 1, tone: "warn", picture: "alert", word: "Warning" },
  INFO: { rank: 2, tone: "info", picture: "info", word: "Note" },
});

/** @param {Insight[]} insights */
export const worstFirst = (insights) =>
  insights.toSorted(
    (a, b) =>
      LOOKS[a.severity].rank - LOOKS[b.severity].rank || b.affected.length - a.affected.length,
  );

/**
 * Names targets in a sentence as the rest of the page does.
 * @param {string} sentence
 * @param {string[]} names
 */
const shortened = (sentence, names) =>
  names.reduce((text, name) => text.split(name).join(shortName(name)), sentence);

/**
 * The sentences that answer "why?".
 * @param {Insight[]} insights
 * @param {string} [about] the target that needs no naming
 */
export function insightList(insights, about) {
  return html`<ul class="insights">
    ${repeat(
      insights,
      ({ kind, target, fault }, i) => `${kind} ${target} ${fault} ${i}`,
      ({ severity, target, sentence, affected }) => {
        const { tone, picture, word } = LOOKS[severity];
        return html`<li>
          <span class="mark ${tone}" role="img" aria-label=${word}>${icon(picture)}</span>
          <div class="grow">
            ${target && target !== about ? [targetName(target), " ·"] : ""}
            ${shortened(sentence, affected)}
          </div>
        </li>`;
      },
    )}
  </ul>`;
}
