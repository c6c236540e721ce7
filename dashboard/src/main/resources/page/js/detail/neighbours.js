/** What a target calls and how often, and what calls it. */

import { rate } from "../core/format.js";
import { health } from "../core/health.js";
import { html } from "../core/html.js";
import { lookOf, roleOf } from "../core/kinds.js";
import { state } from "../core/state.js";
import { callsEach, SEVERAL } from "../core/wires.js";
import { card } from "../parts/card.js";
import { icon } from "../parts/icon.js";
import { inSteps } from "../parts/more.js";
import { pill } from "../parts/pill.js";
import { targetName } from "../parts/target-name.js";
import { faultSwitch } from "../switches/fault-switch.js";

/** @import { Target } from "../core/model.js" */

const list = inSteps(20);

/**
 * @param {Pick<Target, "name" | "wires">} caller
 * @param {string} called
 */
function howOften(caller, called) {
  const each = callsEach(caller, called);
  if (each == null) return "";
  const unit = roleOf(caller.name) === "route" ? "request" : "call";
  return html` ·
    <span class=${each >= SEVERAL ? "warn toned" : ""}
      >${each < 0.05 ? "<0.1" : rate(each)} for each ${unit}</span
    >`;
}

/** @param {Target} target */
export function neighbours(target) {
  const { name, dependencies, fallbackDependencies } = target;
  const callers = [...state.targets.values()].filter((other) => other.dependencies.includes(name));
  const links = [
    ...dependencies.map((other) => ({ other, relation: ["It calls", howOften(target, other)] })),
    ...fallbackDependencies.map((other) => ({ other, relation: ["Its fallback calls"] })),
    ...callers.map((caller) => ({
      other: caller.name,
      relation: ["Called by", howOften(caller, name)],
    })),
  ];
  if (links.length === 0) return "";
  const items = list.first(links).map(({ other, relation }) => {
    const known = state.targets.get(other);
    return html`<li class="stack tight">
      <div class="row">${icon(lookOf(other).icon)}${targetName(other)}</div>
      <div class="row">
        <span class="faint small grow">${relation}</span
        >${known && [pill(health(known)), faultSwitch(other)]}
      </div>
    </li>`;
  });
  return card(
    "Wiring",
    html`<ul class="divided">
        ${items}
      </ul>
      ${list.footer(links)}`,
  );
}
