/** A row's small chart: the last minute's calls, by how they ended. */

import { read } from "../core/api.js";
import { html } from "../core/html.js";
import { redraw } from "../core/redraw.js";
import { state } from "../core/state.js";
import { takePast, TREND_MILLIS } from "../core/targets.js";

/** @import { Slice, Summary } from "../core/targets.js" */

const WIDTH = 120;
const HEIGHT = 26;

/** @type {WeakSet<Summary>} */
const recalled = new WeakSet();
let recalling = false;

/**
 * Reads the past of some targets, one at a time, so that a reload loses nothing.
 * @param {Summary[]} targets
 */
export async function recall(targets) {
  if (recalling) return;
  recalling = true;
  for (const target of targets) {
    if (target.calls === 0 || recalled.has(target)) continue;
    recalled.add(target);
    const query = { target: target.name, after: target.trendFrom - TREND_MILLIS };
    // Without its past, the chart still fills from now on.
    takePast(target, (await read("history", { query }).catch(() => ({ seconds: [] }))).seconds);
    if (target === targets.at(-1) || targets.indexOf(target) % 8 === 7) redraw();
  }
  recalling = false;
}

/** @param {Summary} target */
export function trend({ trend: slices }) {
  const start = state.now - TREND_MILLIS;
  const shown = slices.filter(({ from, to }) => to > start && to > from);
  const highest = Math.max(...shown.map(({ calls, from, to }) => calls / (to - from)));
  const x = (/** @type {number} */ time) =>
    Math.max(0, Math.round(((time - start) * WIDTH) / TREND_MILLIS));

  /** @param {(slice: Slice) => number} height the calls beneath the top of this layer */
  const layer = (height) =>
    shown
      .map((slice) => {
        const top = HEIGHT * (1 - height(slice) / (slice.to - slice.from) / highest);
        return `M${x(slice.from)} ${HEIGHT}V${top.toFixed(1)}H${x(slice.to)}V${HEIGHT}`;
      })
      .join("");

  return html`<svg
    class="trend"
    viewBox="0 0 ${WIDTH} ${HEIGHT}"
    preserveAspectRatio="none"
    aria-hidden="true"
  >
    <path class="warn" d=${layer(({ calls, refused }) => (refused > 0 ? calls : 0))} />
    <path
      class="bad"
      d=${layer(({ calls, failed, refused }) => (failed > 0 ? calls - refused : 0))}
    />
    <path class="good" d=${layer(({ calls, failed, refused }) => calls - failed - refused)} />
  </svg>`;
}
