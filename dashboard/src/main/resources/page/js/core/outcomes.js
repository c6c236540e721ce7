/** The words and the colour of each outcome. */

/** @import { Outcome, Outcomes } from "./model.js" */

/**
 * In the order in which charts stack them.
 * @type {{ key: Outcome, label: string, colour: string }[]}
 */
export const OUTCOMES = [
  { key: "ok", label: "ok", colour: "--good" },
  { key: "failed", label: "failed", colour: "--bad" },
  { key: "timedOut", label: "timed out", colour: "--timed-out" },
  { key: "open", label: "breaker open", colour: "--warn" },
  { key: "limited", label: "rate limited", colour: "--limited" },
  { key: "full", label: "bulkhead full", colour: "--full" },
  { key: "shed", label: "shed", colour: "--shed" },
  { key: "off", label: "switched off", colour: "--ink-soft" },
  { key: "ignored", label: "ignored", colour: "--idle" },
  { key: "cancelled", label: "cancelled", colour: "--line-strong" },
];

/** @param {Outcomes} counts */
export const failed = (counts) => counts.failed + counts.timedOut;

/** @param {Outcomes} counts */
export const refused = (counts) =>
  counts.limited + counts.open + counts.full + counts.shed + counts.off;

/** @param {Outcomes} counts */
export const total = (counts) =>
  counts.ok + failed(counts) + refused(counts) + counts.ignored + counts.cancelled;
