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
  const roots = state.insights.filter(({ affected }) => affected.includes(name));
  // A root says all that this target's own account of its failures would, and that it calls the root.
  const rooted = (/** @type {string | null} */ other) =>
    roots.some(({ target }) => target === other);
  const explained =
    roots.length > 0 &&
    !state.insights.some(({ kind, target }) => kind === "failing" && target === name);
  const all = worstFirst([
    ...roots,
    ...insights.filter(({ kind }) => kind !== "failing" || !explained),
  ]);
  const paths = pathsToTrouble(name).filter(
    ([end, path]) => path.length > 1 || isFaulted(end) || !rooted(end),
  );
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
