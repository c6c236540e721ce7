/** Why one target fares as it does, with the way to whatever is wrong beneath it. */

import { health } from "../core/health.js";
import { html } from "../core/html.js";
import { state } from "../core/state.js";
import { pathsFrom } from "../core/wires.js";
import { card } from "../parts/card.js";
import { icon } from "../parts/icon.js";
import { insightList, worstFirst } from "../parts/insights.js";
import { targetName } from "../parts/target-name.js";
import { isFaulted } from "../switches/fault-switch.js";

const MOST_PATHS = 5;

/**
 * The paths to the deepest targets that have a fault or are in trouble.
 * @param {string} name
 */
function pathsToTrouble(name) {
  const troubled = [...pathsFrom(name)].filter(([reached]) => {
    const target = state.targets.get(reached);
    return isFaulted(reached) || (target && health(target).tone === "bad");
  });
  const onTheWay = new Set(troubled.flatMap(([, path]) => path.slice(0, -1)));
  return troubled.filter(([end]) => isFaulted(end) || !onTheWay.has(end)).slice(0, MOST_PATHS);
}

/** @param {[string, string[]]} found */
function pathItem([end, path]) {
  const target = state.targets.get(end);
  const faulted = isFaulted(end);
  return html`<li>
    <span class="mark ${faulted ? "fault" : "bad"}">${icon(faulted ? "bolt" : "arrow")}</span>
    <div class="grow">
      It calls ${path.map((step, i) => [i > 0 ? " → " : "", targetName(step)])}, which
      ${faulted || !target ? "has a fault" : `is ${health(target).label.toLowerCase()}`}.
    </div>
  </li>`;
}

/** @param {import("../core/model.js").Detail} detail */
export function whyCard({ target: { name }, insights }) {
  const paths = pathsToTrouble(name);
  const roots = state.insights.filter(({ affected }) => affected.includes(name));
  const all = worstFirst([...roots, ...insights]);
  return card(
    "Why?",
    all.length + paths.length > 0
      ? [
          all.length > 0 ? insightList(all, name) : "",
          paths.length > 0
            ? html`<ul class="insights">
                ${paths.map(pathItem)}
              </ul>`
            : "",
        ]
      : html`<p class="insights faint">
          Nothing needs explaining now. When calls fail, or a guard acts, or should and does not,
          the reason appears here.
        </p>`,
  );
}
