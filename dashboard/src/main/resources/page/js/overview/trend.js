/** A row's small chart: the last minute's calls, by how they ended. */

import { read } from "../core/api.js";
import { html } from "../core/html.js";

import { redraw } from "../core/redraw.js";
import { state } from "../core/state.js";
import { takePast, TREND_MILLIS } from "../core/targets.js";

/** @import { Slice, Summary } from "../core/targets.js" */

const WIDTH = 120;
const HEIGHT = 26;

/** By then the step in which a trend began has been closed, on every instance. */
const SETTLED_MILLIS = 3000;

/** @type {WeakMap<Summary, { until: number, whole: boolean }>} how much of each past has been read */
const recalled = new WeakMap();
let recalling = false;

/**
 * Reads the past of some targets, one at a time, so that a reload loses nothing.
 * @param {Summary[]} targets
 */
export async function recall(targets) {
  const settled = (/** @type {Summary} */ { trendFrom }) => state.now > trendFrom + SETTLED_MILLIS;
  const due = targets.filter((target) => {
    const known = recalled.get(target);
    return target.calls > 0 && (!known || (!known.whole && settled(target)));
  });
  if (recalling || due.length === 0) return;
  recalling = true;
  for (const target of due) {
    const after = recalled.get(target)?.until ?? target.trendFrom - TREND_MILLIS;
    const whole = settled(target);
    // Without its past, the chart still fills from now on.
    const { seconds } = await read("history", { query: { target: target.name, after } }).catch(
      () => ({ seconds: [] }),
    );
    takePast(target, seconds);
    recalled.set(target, { until: seconds.at(-1)?.time ?? after, whole });
  }
  recalling = false;
  redraw();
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
