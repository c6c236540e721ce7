import { count, NO_DATA, plural, rate, share } from "../core/format.js";
import { failed, refused, total } from "../core/outcomes.js";
import { state } from "../core/state.js";
import { figureStrip } from "../parts/figures.js";

/** @import { Summary } from "../core/targets.js" */

/**
 * @param {Summary[]} targets
 * @param {(recent: Summary["recent"]) => number} figure
 */
const sum = (targets, figure) => targets.reduce((so, { recent }) => so + figure(recent), 0);

/** The last 10 seconds of all methods, or of all dependencies where no method is recorded. */
export function headline() {
  const all = [...state.targets.values()];
  const methods = all.filter(({ kind }) => kind === "METHOD");
  const counted = methods.length > 0 ? methods : all;
  const calls = sum(counted, ({ outcomes }) => total(outcomes));
  const breakers = all.filter(({ breaker }) => breaker);
  const tripped = breakers.filter(({ breaker }) => breaker?.state !== "CLOSED").length;

  /**
   * @param {string} label
   * @param {string} tone
   * @param {number} part
   */
  const shareOfCalls = (label, tone, part) => ({
    label,
    value: share(part, calls),
    detail: `${plural(part, "call")} in the last 10 s`,
    tone: part > 0 && tone,
  });

  return figureStrip([
    {
      label: "Calls",
      value: rate(sum(counted, (recent) => recent.rate)),
      unit: "/s",
      detail: `over ${methods.length > 0 ? plural(methods.length, "method") : plural(all.length, "dependency", "dependencies")}`,
    },
    shareOfCalls(
      "Failed",
      "bad",
      sum(counted, ({ outcomes }) => failed(outcomes)),
    ),
    shareOfCalls(
      "Refused by a guard",
      "warn",
      sum(counted, ({ outcomes }) => refused(outcomes)),
    ),
    shareOfCalls(
      "Answered by a fallback",
      "info",
      sum(counted, ({ fallbacks }) => fallbacks),
    ),
    {
      label: "Breakers open",
      value: breakers.length > 0 ? count(tripped) : NO_DATA,
      detail: `of ${plural(breakers.length, "breaker")}`,
      tone: tripped > 0 && "bad",
    },
  ]);
}
