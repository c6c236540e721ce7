import { html } from "../core/html.js";
import { faultLock, state } from "../core/state.js";
import { icon } from "../parts/icon.js";
import { insightList, worstFirst } from "../parts/insights.js";
import { targetName } from "../parts/target-name.js";

const MOST_SHOWN = 100;

/** A breaker with traffic, and what to break to see it work. */
function experiment() {
  const method = [...state.targets.values()].find(
    ({ breaker, guards, recent }) => breaker && guards.includes("fallback") && recent.rate > 0,
  );
  const tried = state.faults.length > 0 || state.events.some(({ type }) => type === "FAULT_ADDED");
  if (!method || tried || faultLock()) return "";
  const broken = method.dependencies.find((name) => state.targets.has(name)) ?? method.name;
  return html`<ul class="insights">
    <li>
      <span class="mark fault">${icon("bolt")}</span>
      <div class="grow">
        Try it: flip the fault switch of ${targetName(broken)}, and watch the breaker of
        ${targetName(method.name)} open and its fallback answer.
      </div>
    </li>
  </ul>`;
}

/** What is going on, in sentences. Among those that are as serious, the root of the failures is first. */
export function why() {
  if (state.insights.length > 0)
    return insightList(worstFirst(state.insights).slice(0, MOST_SHOWN));
  return html`<ul class="insights">
      <li>
        <span class="mark plain">${icon("check")}</span>
        <div class="grow">Nothing needs explaining now.</div>
      </li>
    </ul>
    ${experiment()}`;
}
