/** The targets through which work enters the application, and how they fare. */

import { latency, rate, share } from "../core/format.js";
import { health } from "../core/health.js";
import { html, repeat } from "../core/html.js";
import { roleOf } from "../core/kinds.js";
import { refused, total } from "../core/outcomes.js";
import { state } from "../core/state.js";
import { pathsFrom } from "../core/wires.js";
import { worstFirst } from "../parts/insights.js";
import { outcomeShares } from "../parts/outcome-bar.js";
import { pill } from "../parts/pill.js";
import { steadyOrder } from "../parts/steady.js";
import { targetName } from "../parts/target-name.js";

/** @import { Summary } from "../core/targets.js" */

const MOST_LISTED = 20;
const FEW = 4;
const steady = steadyOrder(".entries");
const NOUNS = {
  route: ["endpoint", "endpoints"],
  method: ["method", "methods"],
  dependency: ["dependency", "dependencies"],
};

/** The routes; or the methods of an application that serves none; or else its dependencies. */
export function entries() {
  const byRole = Map.groupBy(state.targets.values(), ({ name }) => roleOf(name));
  const role =
    /** @type {const} */ (["route", "method", "dependency"]).find((one) => byRole.has(one)) ??
    "route";
  const [one, many] = NOUNS[role];
  const targets = byRole.get(role) ?? [];
  return { one, many, targets, hurting: targets.filter((target) => health(target).trouble > 0) };
}

/**
 * What an entry's trouble comes from: the root of its failures, or else the deepest target beneath
 * it whose guards refuse or fall back.
 * @param {string} name
 * @param {import("../core/health.js").Health} verdict
 */
function culprit(name, { trouble, tone }) {
  if (trouble === 0) return undefined;
  const root = worstFirst(state.insights).find(({ affected }) => affected.includes(name))?.target;
  if (root && tone === "bad") return root;
  const acts = (/** @type {Summary["recent"]} */ { fallbacks, outcomes }) =>
    tone === "info" ? fallbacks > 0 : fallbacks === 0 && refused(outcomes) > 0;
  return [...pathsFrom(name).keys()].findLast((reached) => {
    const recent = state.targets.get(reached)?.recent;
    return recent && acts(recent);
  });
}

/** @param {Summary} target */
function entry(target) {
  const { name, recent } = target;
  const verdict = health(target);
  const root = culprit(name, verdict);
  const figures = [
    verdict.tone === "info"
      ? `${share(recent.fallbacks, total(recent.outcomes))} fallback`
      : verdict.trouble > 0 && outcomeShares(recent.outcomes)[0],
    `${rate(recent.rate)}/s`,
    recent.latency.p99 != null && `p99 ${latency(recent.latency.p99)}`,
  ];
  return html`<li class="row">
    <div class="grow">
      ${targetName(name)}
      <div class="faint small relations">
        ${figures.filter(Boolean).join(" · ")}${root ? html` · because of ${targetName(root)}` : ""}
      </div>
    </div>
    ${pill(verdict)}
  </li>`;
}

/**
 * Those that are hurting, the worst first; or if none is, the busiest.
 * @param {ReturnType<typeof entries>} entries
 */
export function entryList({ targets, hurting }) {
  if (targets.length === 0)
    return html`<p class="faint">Endpoints appear at their first request.</p>`;
  // Rates that differ only by noise must not swap two rows each second.
  const size = (/** @type {Summary} */ { calls }) => Math.round(Math.log2(1 + calls));
  const ranked = (hurting.length > 0 ? hurting : targets)
    .map((target) => ({
      target,
      rank: 200 * health(target).trouble + (target.recent.rate > 0 ? 100 : 0) + size(target),
    }))
    .sort((a, b) => b.rank - a.rank || a.target.name.localeCompare(b.target.name))
    .slice(0, hurting.length > 0 ? MOST_LISTED : FEW);
  return html`<ul class="entries">
    ${repeat(steady(ranked.map(({ target }) => target)), ({ name }) => name, entry)}
  </ul>`;
}
