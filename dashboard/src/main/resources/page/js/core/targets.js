/** Every target's present figures, and its traffic over the last minute. */

import { failed, refused, total } from "./outcomes.js";

/** @import { Outcomes, Row, Step, Target } from "./model.js" */

export const TREND_MILLIS = 60_000;
const SHORTEST_SLICE_MILLIS = 750;

/**
 * @typedef {{ calls: number, failed: number, refused: number }} Counts
 * @typedef {Counts & { from: number, to: number }} Slice the calls made between two frames
 * @typedef {Pick<Target, "name" | "kind" | "calls" | "sent" | "recent" | "guards" | "breaker" | "limiters" | "dependencies" | "fallbackDependencies" | "wires" | "failures">} Figures
 * @typedef {Figures & { totals: Counts, sampled: Counts & { at: number }, trend: Slice[], trendFrom: number }} Summary
 */

/** @param {Outcomes} outcomes */
const countsOf = (outcomes) => ({
  calls: total(outcomes),
  failed: failed(outcomes),
  refused: refused(outcomes),
});

/**
 * Adds the calls since the last sample to each trend.
 * @param {Map<string, Summary>} summaries
 * @param {number} now
 */
export function sample(summaries, now) {
  for (const summary of summaries.values()) {
    const { totals, sampled, trend } = summary;
    // A frame that follows a change comes early, and one call in so short a time would be a spike.
    if (now - sampled.at < SHORTEST_SLICE_MILLIS) continue;
    summary.sampled = { ...totals, at: now };
    // Totals fall when an instance restarts or leaves a fleet.
    if (totals.calls <= sampled.calls) continue;
    trend.push({
      from: sampled.at,
      to: now,
      calls: totals.calls - sampled.calls,
      failed: Math.max(0, totals.failed - sampled.failed),
      refused: Math.max(0, totals.refused - sampled.refused),
    });
    while (trend[0].to < now - TREND_MILLIS) trend.shift();
  }
}

/**
 * Takes a whole target.
 * @param {Map<string, Summary>} summaries
 * @param {Target} target
 * @param {number} now
 */
export function takeTarget(summaries, target, now) {
  const totals = countsOf(target.outcomes);
  const known = summaries.get(target.name) ?? {
    sampled: { ...totals, at: now },
    trend: [],
    trendFrom: now,
  };
  summaries.set(target.name, Object.assign(known, target, { totals }));
}

/**
 * Takes the figures that changed.
 * @param {Map<string, Summary>} summaries
 * @param {Row} row
 */
export function takeRow(summaries, row) {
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
  summary.totals = { calls, failed: failures, refused: refusals };
}

/**
 * Fills in the time before the page was opened.
 * @param {Summary} summary
 * @param {Pick<Step, "time" | "outcomes">[]} seconds
 */
export function takePast(summary, seconds) {
  const until = summary.trendFrom;
  const earlier = seconds
    .filter(({ time }) => time < until)
    .map(({ time, outcomes }) => ({ from: time, to: time + 1000, ...countsOf(outcomes) }));
  summary.trend = [...earlier, ...summary.trend].sort((a, b) => a.from - b.from);
}
