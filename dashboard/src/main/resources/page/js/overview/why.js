import { count } from "../core/format.js";
import { html } from "../core/html.js";
import { amend, linkTo, param } from "../core/route.js";
import { faultLock, state } from "../core/state.js";
import { button } from "../parts/controls.js";
import { briefEventList } from "../parts/event-list.js";
import { icon } from "../parts/icon.js";
import { insightList, worstFirst } from "../parts/insights.js";
import { targetName } from "../parts/target-name.js";

const FEW = 3;
const MANY = 100;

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

/** What is going on, in sentences, and what last happened. */
export function why() {
  const all = worstFirst(state.insights);
  const opened = param("why") === "all";
  const calm = html`<ul class="insights">
    <li>
      <span class="mark plain">${icon("check")}</span>
      <div class="grow">Nothing needs explaining now.</div>
    </li>
  </ul>`;
  const more =
    all.length > 1 &&
    button({
      label: opened ? "Show fewer" : `Show all ${count(all.length)}`,
      look: "compact quiet",
      onClick: () => amend({ why: opened ? null : "all" }),
    });
  const latest = state.events.slice(-FEW).reverse();
  return html`<div class="card briefing">
    <section class="why ${all.length > 1 && !opened ? "brief" : ""}" aria-label="Why">
      <div class="row briefing-head">
        <h2 class="grow">Why?</h2>
        ${more || ""}
      </div>
      ${all.length > 0 ? insightList(all.slice(0, opened ? MANY : FEW)) : [calm, experiment()]}
    </section>
    <section class="latest" aria-label="Latest">
      <div class="row briefing-head">
        <h2 class="grow">Latest</h2>
        <a class="button compact quiet" href=${linkTo({ view: "activity" })}>All activity</a>
      </div>
      ${latest.length > 0 ? briefEventList(latest) : html`<p class="faint">No transition or change yet.</p>`}
    </section>
  </div>`;
}
