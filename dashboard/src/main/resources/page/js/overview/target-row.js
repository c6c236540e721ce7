import { count, latency, NO_DATA, rate, share } from "../core/format.js";
import { breakerHealth, health } from "../core/health.js";
import { html } from "../core/html.js";
import { total } from "../core/outcomes.js";
import { callsEach, SEVERAL } from "../core/wires.js";
import { outcomeBar, outcomeShares } from "../parts/outcome-bar.js";
import { pill } from "../parts/pill.js";
import { guardChips, kindTile, targetName, targetNames } from "../parts/target-name.js";
import { faultSwitch, isFaulted } from "../switches/fault-switch.js";
import { ownTester } from "../switches/testers.js";
import { trend } from "./trend.js";

/** @import { Summary } from "../core/targets.js" */

/**
 * @param {Summary} target
 * @param {string[]} callers
 */
function relations(target, callers) {
  /** @param {string} called */
  function times(called) {
    const each = callsEach(target, called) ?? 0;
    return each >= SEVERAL ? html` <b class="warn toned">×${rate(each)}</b>` : "";
  }
  if (target.dependencies.length === 0)
    return callers.length > 0 ? html`called by ${targetNames(callers)}` : "";
  const most = (/** @type {string} */ called) =>
    Math.max(1, Math.round(callsEach(target, called) ?? 0));
  return html`calls
  ${targetNames(
    target.dependencies.toSorted((a, b) => most(b) - most(a)),
    times,
  )}`;
}

/**
 * The state of the viewer's own breaker where it differs from everybody's; else that all's is closed.
 * @param {Summary} target
 */
function breakerNote({ name, breaker }) {
  const own = ownTester()?.guards.find(({ target }) => target === name)?.breaker;
  if (own && own.state !== breaker?.state) {
    return html`<div class="small fault toned">
      yours: ${breakerHealth(own).label.toLowerCase()}
    </div>`;
  }
  return breaker?.state === "CLOSED" && !breaker.forced
    ? html`<div class="faint small">breaker closed</div>`
    : "";
}

/** @param {Summary["recent"]} recent */
function outcomes(recent) {
  const shares = outcomeShares(recent.outcomes);
  if (shares.length === 0) return html`<span class="faint">${NO_DATA}</span>`;
  const fallback =
    recent.fallbacks > 0 && `${share(recent.fallbacks, total(recent.outcomes))} fallback`;
  return html`<div class="small clip" title=${[...shares, fallback].filter(Boolean).join(", ")}>
      ${shares[0]}${fallback ? html` <span class="info toned">· ${fallback}</span>` : ""}
    </div>
    ${outcomeBar(recent.outcomes)}`;
}

/**
 * @param {Summary} target
 * @param {string[]} callers
 */
export function targetRow(target, callers) {
  const { name, recent } = target;
  return html`<tr data-target=${name} class=${isFaulted(name) ? "faulted" : ""}>
    <th scope="row">
      <div class="row subject">
        ${kindTile(name)}
        <div class="grow">
          <div class="row title">${targetName(name)}${guardChips(target.guards)}</div>
          <div class="relations faint small">${relations(target, callers)}</div>
          <div class="faint small on-phone">
            ${rate(recent.rate)}/s · p99 ${latency(recent.latency.p99)}
          </div>
        </div>
      </div>
    </th>
    <td class="state">${pill(health(target))}${breakerNote(target)}</td>
    <td class="minute">${trend(target)}</td>
    <td class="figure rate">${rate(recent.rate)}</td>
    <td class="outcomes">${outcomes(recent)}</td>
    <td class="figure p50">${latency(recent.latency.p50)}</td>
    <td class="figure p99">${latency(recent.latency.p99)}</td>
    <td class="figure sent">${count(target.sent)}</td>
    <td class="figure">${faultSwitch(name)}</td>
  </tr>`;
}
