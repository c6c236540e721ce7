/** What a target's breaker, limiters and bulkhead hold at this moment. */

import { changeBreaker } from "../core/changes.js";
import { count, plural, span, words } from "../core/format.js";
import { breakerHealth } from "../core/health.js";
import { html } from "../core/html.js";
import { isForeign } from "../core/kinds.js";
import { shortName } from "../core/names.js";
import { changeLock, state } from "../core/state.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { pill } from "../parts/pill.js";
import { reported } from "../parts/toasts.js";
import { ownTester } from "../switches/testers.js";
import { adaptiveState } from "./adaptive-limit.js";

/** @import { Breaker, Limiter, Target } from "../core/model.js" */

const ACTIONS = /** @type {const} */ ([
  ["OPEN", "Force open", "held open"],
  ["CLOSE", "Force closed", "held closed"],
  ["RESET", "Reset", "closed, and judges afresh"],
]);

const SHARING = {
  NONE: "shared, but with no Redis it applies to each instance",
  SHARED: "shared through Redis",
  LOCAL_SHARE: "shared; Redis is away, so each instance keeps to its share",
};

/** @param {Breaker} breaker */
function breakerText(breaker) {
  const { forced, keys, nextOpenForMillis } = breaker;
  if (forced) return "Held so until it is reset.";
  const sentences = [
    keys && `One for each ${keys.per}: ${count(keys.notClosed)} of ${count(keys.count)} open.`,
    keys && keys.overflowed > 0 && `${plural(keys.overflowed, "call")} found the key table full.`,
    keys && keys.count > 1 && (keys.notClosed > 0 ? "One of those:" : "The latest:"),
    stateText(breaker),
    nextOpenForMillis > 0 && `If a probe fails, it opens for ${span(nextOpenForMillis)}.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Breaker} breaker */
function stateText({ state: position, calls, failureRate, slowRate, openForMillis }) {
  if (position === "OPEN") {
    return `Refusing calls. ${openForMillis > 0 ? `It probes in ${span(openForMillis)}.` : "The next call is a probe."}`;
  }
  if (position === "HALF_OPEN") return "Letting probes through.";
  return `${plural(calls, "call")} in its window: ${Math.round(failureRate)}% failed, ${Math.round(slowRate)}% slow.`;
}

/**
 * @param {string} target
 * @param {Breaker} breaker
 */
function breakerItem(target, breaker) {
  return html`<li class="stack tight">
    <div class="row">
      <h3 class="grow">Breaker</h3>
      ${pill(breakerHealth(breaker))}
    </div>
    <p class="faint small">${breakerText(breaker)}</p>
    <div class="row wrap" ?hidden=${isForeign(target)}>
      ${ACTIONS.map(([action, label, result]) => button({ label, look: "compact", lock: changeLock(), onClick: reported(`The breaker of ${shortName(target)} is ${result}.`, () => changeBreaker(target, action)) }))}
    </div>
  </li>`;
}

/** @param {Limiter} limiter */
function limiterItem({ rate, algorithm, shared, per, keys, overflowed, warmUpPercent }) {
  const facts = [
    words(algorithm),
    warmUpPercent && (warmUpPercent < 100 ? `warming up: ${warmUpPercent}% of its rate` : "warm"),
    per && plural(keys, "key"),
    overflowed > 0 && `${plural(overflowed, "call")} found the key table full`,
    shared && SHARING[state.status?.redis.mode ?? "NONE"],
  ];
  return html`<li>
    <div class="row">
      <h3 class="grow">Rate limit</h3>
      ${rate}${per && ` per ${per}`}
    </div>
    <p class="faint small">${facts.filter(Boolean).join(" · ")}</p>
  </li>`;
}

/** @param {NonNullable<Target["bulkhead"]>} bulkhead */
function bulkheadItem({ size, inUse, waiting, adaptive }) {
  return html`<li class="stack tight">
    <div class="row">
      <h3 class="grow">${adaptive ? "Adaptive bulkhead" : "Bulkhead"}</h3>
      ${count(inUse)} of ${count(size)} in use${waiting > 0 ? `, ${count(waiting)} waiting` : ""}
    </div>
    <div class="bar ${inUse < size ? "good" : "warn"}">
      <span ?hidden=${inUse === 0} .style=${`width:${Math.min(100, (100 * inUse) / size)}%`}></span>
    </div>
    ${adaptive ? adaptiveState(adaptive) : ""}
  </li>`;
}

/**
 * The guards that each tester's requests have in place of, or beside, everybody's.
 * @param {string} name
 */
function testerItems(name) {
  return state.testers.flatMap((tester) =>
    tester.guards
      .filter(({ target }) => target === name)
      .map(
        ({ breaker, bulkhead }) =>
          html`<li class="stack tight" data-tester=${tester.header}>
            <div class="row">
              <h3 class="grow">
                ${tester === ownTester() ? "Your own" : "A tester's own"}
                <code>${tester.header}</code>
              </h3>
              ${breaker && pill(breakerHealth(breaker))}
            </div>
            <p class="faint small">
              ${breaker && breakerText(breaker)}
              ${bulkhead && `${count(bulkhead.inUse)} of ${plural(bulkhead.size, "slot")} in use.`}
            </p>
          </li>`,
      ),
  );
}

/** @param {Target} target */
export function guardState({ name, breaker, limiters, bulkhead, wouldRefuse }) {
  if (!breaker && !bulkhead && limiters.length === 0) return "";
  return card(
    "Guards",
    html`<ul class="divided">
      ${breaker ? breakerItem(name, breaker) : ""} ${limiters.map(limiterItem)}
      ${bulkhead ? bulkheadItem(bulkhead) : ""} ${testerItems(name)}
      ${wouldRefuse > 0 ? html`<li class="small">Observe-only guards would have refused ${plural(wouldRefuse, "call")}.</li>` : ""}
    </ul>`,
  );
}
