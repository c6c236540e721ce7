/** Every target's present figures, and its traffic over the last minute. */

import { failed, refused, total } from "./outcomes.js";

/** @import { Outcomes, Row, Step, Target } from "./model.js" */

export const TREND_MILLIS = 60_000;

/**
 * @typedef {{ calls: number, failed: number, refused: number }} Counts
 * @typedef {Counts & { from: number, to: number }} Slice the calls made between two frames
 * @typedef {Pick<Target, "name" | "kind" | "calls" | "sent" | "recent" | "guards" | "breaker" | "limiters" | "dependencies" | "fallbackDependencies">} Figures
 * @typedef {Figures & { totals: Counts, trend: Slice[], trendFrom: number }} Summary
 */

/** @param {Outcomes} outcomes */
const countsOf = (outcomes) => ({
  calls: total(outcomes),
  failed: failed(outcomes),
  refused: refused(outcomes),
});

/**
 * @param {Summary} summary
 * @param {Counts} totals
 * @param {number} from
 * @param {number} to
 */
function advance(summary, totals, from, to) {
  const before = summary.totals;
  summary.totals = totals;
  // Totals fall when an instance restarts or leaves a fleet.
  if (totals.calls <= before.calls) return;
  summary.trend.push({
    from,
    to,
    calls: totals.calls - before.calls,
    failed: Math.max(0, totals.failed - before.failed),
    refused: Math.max(0, totals.refused - before.refused),
  });
  while (summary.trend[0].to < to - TREND_MILLIS) summary.trend.shift();
}

/**
 * Takes a whole target, as it stood at the time `to`.
 * @param {Map<string, Summary>} summaries
 * @param {Target} target
 * @param {number} from the time of the reading before
 * @param {number} to
 */
export function takeTarget(summaries, target, from, to) {
  const totals = countsOf(target.outcomes);
  const known = summaries.get(target.name) ?? { totals, trend: [], trendFrom: to };
  const summary = Object.assign(known, target);
  advance(summary, totals, from, to);
  summaries.set(target.name, summary);
}

/**
 * Takes the figures that changed.
 * @param {Map<string, Summary>} summaries
 * @param {Row} row
 * @param {number} from
 * @param {number} to
 */
export function takeRow(summaries, row, from, to) {
  const [name, calls, rate, counts, fallbacks, , p50, p99, breaker, failures, refusals, sent] = row;
  const summary = summaries.get(name);
  if (!summary) return;
  const [ok, fail, timedOut, limited, open, full, shed, off, ignored, cancelled] = counts;
  const outcomes = {
    ok,
    failed: fail,
    timedOut,
    limited,
    open,
    full,
    shed,
    off,
    ignored,
    cancelled,
  };
  summary.calls = calls;
  summary.sent = sent;
  summary.recent = { rate, outcomes, fallbacks, latency: { p50, p99 } };
  if (summary.breaker && breaker) summary.breaker.state = breaker;
  advance(summary, { calls, failed: failures, refused: refusals }, from, to);
}

/**
 * Fills in the time before the page was opened.
 * @param {Summary} summary
 * @param {Pick<Step, "time" | "outcomes">[]} seconds
 */
export function takePast(summary, seconds) {
  const until = summary.trendFrom;
  const earlier = seconds.filter(({ time }) => time + 500 < until);
  summary.trend.unshift(
    ...earlier.map(({ time, outcomes }) => ({
      from: time,
      to: time + 1000,
      ...countsOf(outcomes),
    })),
  );
}
