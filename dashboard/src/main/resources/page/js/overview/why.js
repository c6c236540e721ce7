import { count } from "../core/format.js";
import { html } from "../core/html.js";
import { amend, param } from "../core/route.js";
import { faultLock, state } from "../core/state.js";
import { button } from "../parts/controls.js";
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
  if (!method || faultLock() || state.faults.length > 0) return "";
  const broken = method.dependencies.find((name) => state.targets.has(name)) ?? method.name;
  return html`<li>
    <span class="mark fault">${icon("bolt")}</span>
    <div class="grow">
      Try it: flip the fault switch of ${targetName(broken)}, and watch the breaker of
      ${targetName(method.name)} open and its fallback answer.
    </div>
  </li>`;
}

/**
 * What is going on, in sentences. Its height is fixed while it shows a few, so that the table under
 * it does not move away from the pointer.
 */
export function why() {
  const all = worstFirst(state.insights);
  const opened = param("why") === "all";
  const calm = html`<ul class="insights">
    <li>
      <span class="mark plain">${icon("check")}</span>
      <div class="grow">
        Nothing needs explaining now. When a guard acts, or should and does not, the reason appears
        here.
      </div>
    </li>
  </ul>`;
  const more =
    all.length > FEW &&
    button({
      label: opened ? "Show fewer" : `Show all ${count(all.length)}`,
      look: "compact quiet",
      onClick: () => amend({ why: opened ? null : "all" }),
    });
  return html`<section class="card why ${opened ? "" : "brief"}" aria-label="Why">
    <div class="why-head">
      <h2>Why?</h2>
      ${more || ""}
    </div>
    <div class="grow">
      ${all.length > 0 ? insightList(all.slice(0, opened ? MANY : FEW)) : calm}
      ${
        all.length < FEW && experiment()
          ? html`<ul class="insights">
              ${experiment()}
            </ul>`
          : ""
      }
    </div>
  </section>`;
}
