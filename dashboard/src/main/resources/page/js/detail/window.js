/** A stretch of one target's history, with a value for every step, idle ones too. */

import { state } from "../core/state.js";

/** @import { BreakerState, Detail, LogEvent, Step } from "../core/model.js" */

/** @typedef {{ id: string, label: string, millis: number, step: number }} Range */

/** @type {Range[]} */
export const RANGES = [
  { id: "30s", label: "30 s", millis: 30_000, step: 100 },
  { id: "", label: "2 min", millis: 120_000, step: 1000 },
  { id: "10m", label: "10 min", millis: 600_000, step: 1000 },
];

const SHORTEST_MILLIS = 30_000;
const TICKS = [5000, 10_000, 20_000, 30_000, 60_000, 120_000];

/**
 * @typedef {object} Window
 * @property {number} from
 * @property {number} to
 * @property {number} step
 * @property {number[]} times the start of each step, and then `to`
 * @property {(Step | undefined)[]} steps for each of `times`; the last repeats, to finish the line
 * @property {number[]} ticks
 */

/**
 * The window of a young agent begins when the agent did, so that its little history fills it.
 * @param {Detail} detail
 * @param {Range} range
 * @returns {Window}
 */
export function windowOf(detail, { millis: longest, step }) {
  const recorded = step < 1000 ? detail.fine : detail.seconds;
  // The newest step may not have been closed yet, and would read as a drop to zero.
  const settled = Math.floor((detail.now - 300) / step) * step;
  const newest = (recorded.at(-1)?.time ?? 0) + step;
  const to = newest >= settled - 1000 ? newest : settled;
  const began = Math.min(state.status?.startedAt ?? 0, recorded[0]?.time ?? Infinity);
  const millis = Math.min(
    longest,
    Math.max(SHORTEST_MILLIS, Math.ceil((to - began) / 1000) * 1000),
  );
  const tick = TICKS.find((gap) => millis / gap <= 7) ?? millis;
  const from = to - millis;
  const times = Array.from({ length: millis / step + 1 }, (_, i) => from + i * step);
  const byPlace = new Map(recorded.map((one) => [Math.round((one.time - from) / step), one]));
  const steps = times.map((_, i) => byPlace.get(Math.min(i, times.length - 2)));
  const first = Math.ceil(from / tick) * tick;
  const ticks = Array.from({ length: Math.ceil((to - first) / tick) }, (_, i) => first + i * tick);
  return { from, to, step, times, steps, ticks };
}

/** @type {Record<string, BreakerState>} */
const TRANSITIONS = {
  BREAKER_OPENED: "OPEN",
  BREAKER_HALF_OPENED: "HALF_OPEN",
  BREAKER_CLOSED: "CLOSED",
};

/**
 * The stretches in which a target's breaker kept one state. Steps say it at their ends; the log adds
 * the changes in idle steps and those too brief to last until a step's end. In a fleet each member
 * has its own transitions, so only the merged steps count.
 * @param {string} name
 * @param {LogEvent[]} events
 * @param {Step[]} steps
 * @param {Window} window
 */
export function breakerSpans(name, events, steps, { step, from, to }) {
  const sampled = steps.flatMap(({ time, breaker }) =>
    breaker ? [{ time: time + step, state: breaker }] : [],
  );
  const logged = events
    .filter(({ type, target, instance }) => type in TRANSITIONS && target === name && !instance)
    .map(({ time, type }) => ({ time, state: TRANSITIONS[type] }));
  const marks = [...sampled, ...logged].sort((a, b) => a.time - b.time);
  const changes = marks.filter((mark, i) => mark.state !== marks[i - 1]?.state);
  return changes
    .map((change, i) => ({
      state: change.state,
      from: i === 0 && change.state === "CLOSED" ? change.time - step : change.time,
      to: changes[i + 1]?.time ?? to,
    }))
    .filter((span) => span.to > from && span.from < to);
}
