import { count, NO_DATA, plural, rate, share, words } from "../core/format.js";
import { failed, refused, total } from "../core/outcomes.js";
import { chosenInstances } from "../core/route.js";
import { state } from "../core/state.js";
import { figureStrip } from "../parts/figures.js";
import { entries } from "./entries.js";

/** @import { Summary } from "../core/targets.js" */

/**
 * @param {Summary[]} targets
 * @param {(recent: Summary["recent"]) => number} figure
 */
const sum = (targets, figure) => targets.reduce((so, { recent }) => so + figure(recent), 0);

/** Each member of a fleet has breakers of its own, and a merged target shows only the worst. */
function breakerCounts() {
  if (!state.session.fleet) {
    const states = [...state.targets.values()].flatMap(({ breaker }) => breaker?.state ?? []);
    return { all: states.length, open: states.filter((one) => one !== "CLOSED").length };
  }
  const chosen = chosenInstances();
  return Object.entries(state.breakers)
    .filter(([id]) => chosen.length === 0 || chosen.includes(id))
    .reduce((so, [, one]) => ({ all: so.all + one.all, open: so.open + one.open }), {
      all: 0,
      open: 0,
    });
}

/** The last 10 seconds of the targets through which work enters. */
export function headline() {
  const { one, many, targets: counted } = entries();
  const calls = sum(counted, ({ outcomes }) => total(outcomes));
  const breakers = breakerCounts();
  const unit = one === "endpoint" ? "request" : "call";

  /**
   * @param {string} label
   * @param {string} tone
   * @param {number} part
   */
  const shareOfCalls = (label, tone, part) => ({
    label,
    value: share(part, calls),
    detail: `${plural(part, unit)} in 10 s`,
    tone: part > 0 && tone,
  });

  return figureStrip([
    {
      label: `${words(unit)}s`,
      value: rate(sum(counted, (recent) => recent.rate)),
      unit: "/s",
      detail: `over ${plural(counted.length, one, many)}`,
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
      value: breakers.all > 0 ? count(breakers.open) : NO_DATA,
      detail: `of ${plural(breakers.all, "breaker")}`,
      tone: breakers.open > 0 && "bad",
    },
  ]);
}
