/** The timeline's charts, as data. */

import { clock, count, latency, NO_DATA, rate } from "../core/format.js";
import { lookOf } from "../core/kinds.js";
import { OUTCOMES, refused } from "../core/outcomes.js";
import { RANGES, windowOf } from "./window.js";

/** @import { Detail, Step } from "../core/model.js" */
/** @import { Plot, Series } from "./chart.js" */
/** @import { Range, Window } from "./window.js" */

/**
 * @typedef {Series & { label: string }} Line
 * @typedef {{ title: string, lines: Line[], plot: Plot, format: (value: number | null) => string }} Track
 */

/**
 * @param {Window} window
 * @param {(step: Step) => number} counted
 */
const perSecond = ({ steps, step }, counted) =>
  steps.map((one) => (one ? (counted(one) * 1000) / step : 0));

/** @param {number | null} value */
const callsASecond = (value) => `${rate(value)}/s`;

/**
 * @param {Window} window
 * @param {Line[]} series
 * @param {Pick<Plot, "height" | "yLabel" | "xAxis">} look
 * @returns {Plot}
 */
function plotOf({ times, ticks }, series, look) {
  return {
    id: series.map(({ label }) => label).join(),
    x: times,
    xTicks: ticks,
    xLabel: clock,
    series,
    ...look,
  };
}

/**
 * @param {Window} window
 * @returns {Track}
 */
function traffic(window) {
  const seen = (/** @type {Line} */ { label, values }) => label === "ok" || values.some(Boolean);
  /** @type {Line[]} */
  const outcomes = OUTCOMES.map(({ key, label, colour }) => ({
    label,
    colour,
    shape: /** @type {const} */ ("area"),
    values: perSecond(window, (step) => step.outcomes[key]),
  })).filter(seen);
  /** @type {Line} */
  const fallback = {
    label: "answered by the fallback",
    colour: "--info",
    shape: "line",
    values: perSecond(window, (step) => step.fallbacks),
  };
  let tops = window.times.map(() => 0);
  const stacked = outcomes.map((line) => ({
    ...line,
    values: (tops = tops.map((top, i) => top + (line.values[i] ?? 0))),
  }));
  const extra = [fallback].filter(seen);
  const raised = extra.map((line) => ({
    ...line,
    values: line.values.map((value) => value || null),
  }));
  const plot = plotOf(window, [...stacked.reverse(), ...raised], { height: 130, yLabel: rate });
  return { title: "Calls a second", lines: [...outcomes, ...extra], plot, format: callsASecond };
}

/**
 * @param {Window} window
 * @param {Window} seconds the same time in whole seconds, since finer steps keep no latencies
 * @returns {Track}
 */
function latencies(window, seconds) {
  /** @type {Line[]} */
  const lines = /** @type {const} */ ([
    ["p50", "--shed"],
    ["p90", "--info"],
    ["p99", "--ink"],
  ]).map(([label, colour]) => ({
    label,
    colour,
    shape: "line",
    values: window.times.map(
      (time) =>
        seconds.steps[Math.min(Math.floor((time - seconds.from) / 1000), seconds.steps.length - 1)]
          ?.latency[label] ?? null,
    ),
  }));
  return {
    title: "Latency",
    lines,
    plot: plotOf(window, lines, { height: 100, yLabel: latency }),
    format: latency,
  };
}

/**
 * The size of an adaptive bulkhead, which is drawn under the latency that it follows.
 * @param {Window} window
 * @returns {Track[]} none for a target that has had no such bulkhead in this time
 */
function limit(window) {
  const values = window.steps.map((step) => step?.limit ?? null);
  if (!values.some(Boolean)) return [];
  /** @type {Line[]} */
  const lines = [{ label: "calls at once", colour: "--info", shape: "wash", values }];
  return [
    {
      title: "Adaptive limit",
      lines,
      plot: plotOf(window, lines, { height: 84, yLabel: count }),
      format: (value) => (value == null ? NO_DATA : count(value)),
    },
  ];
}

/**
 * @param {Window} window
 * @param {string} sent what this kind of target calls the attempts that went through
 * @returns {Track}
 */
function attempts(window, sent) {
  /** @type {Line[]} */
  const lines = [
    {
      label: sent,
      colour: "--shed",
      shape: "wash",
      values: perSecond(window, (step) => step.sent),
    },
    {
      label: "attempted, with refusals and retries",
      colour: "--ink",
      shape: "dashes",
      values: perSecond(window, (step) => step.attempts + refused(step.outcomes)),
    },
  ];
  return {
    title: "Attempts",
    lines,
    plot: plotOf(window, lines, { height: 108, yLabel: rate, xAxis: true }),
    format: callsASecond,
  };
}

/**
 * @param {Detail} detail
 * @param {Range} range
 */
export function tracksOf(detail, range) {
  const window = windowOf(detail, range);
  const seconds = range.step < 1000 ? windowOf(detail, RANGES[1]) : window;
  const tracks = [
    traffic(window),
    latencies(window, seconds),
    ...limit(window),
    attempts(window, lookOf(detail.target.name).sent),
  ];
  for (const { plot } of tracks) plot.id += range.id;
  return { window, tracks };
}
