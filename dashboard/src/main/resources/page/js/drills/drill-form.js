import { startDrill } from "../core/changes.js";
import { html } from "../core/html.js";
import { inForce } from "../core/in-force.js";
import { shortName } from "../core/names.js";
import { linkTo } from "../core/route.js";
import { changeLock, faultLock, nobodyAnswers, state } from "../core/state.js";
import { openDialog } from "../parts/dialog.js";
import { choiceField, linesField, parseHeaders, textField } from "../parts/fields.js";

/** @typedef {{ id: string, label: string, icon: import("../parts/icon.js").IconName, guard?: string, injects?: boolean, proves: string }} DrillKind */

/** @type {DrillKind[]} */
export const DRILL_KINDS = [
  {
    id: "breaker",
    label: "Breaker",
    icon: "open",
    guard: "circuitBreaker",
    injects: true,
    proves:
      "It opens on time, sends nothing while it is open, probes, and closes when the fault ends.",
  },
  {
    id: "limiter",
    label: "Limiter",
    icon: "shield",
    guard: "rateLimited",
    proves: "It admits the limit and no more, and its refusals are fast and evenly spread.",
  },
  {
    id: "fallback",
    label: "Fallback",
    icon: "layers",
    guard: "fallback",
    injects: true,
    proves:
      "Under a fault, every answer is quick, succeeds and leaves the failed dependency alone.",
  },
  {
    id: "knee",
    label: "Knee",
    icon: "pulse",
    proves: "Raises the rate until latency or errors give way, and names the limit to set.",
  },
];

/** @type {(import("../parts/fields.js").Field & { kinds?: string[] })[]} */
const OPTIONS = [
  { name: "for", label: "Length of each phase", example: "Automatic" },
  { name: "warmUp", label: "Warm-up", example: "2s" },
  {
    name: "expectCalls",
    label: "Failures that should open it",
    example: "From its settings",
    kinds: ["breaker"],
  },
  {
    name: "expectRecovery",
    label: "It should recover within",
    example: "From its settings",
    kinds: ["breaker", "fallback"],
  },
  {
    name: "expectRate",
    label: "Rate that all instances should take",
    example: "Such as 100/s",
    kinds: ["limiter", "knee"],
  },
  {
    name: "within",
    label: "Refusals or fallbacks within",
    example: "Such as 200ms",
    kinds: ["limiter", "fallback"],
  },
  { name: "p99", label: "Target for p99", example: "Automatic", kinds: ["knee"] },
  { name: "maxRate", label: "Highest rate to try", example: "10000/s", kinds: ["knee"] },
];

/** @param {DrillKind} kind */
const candidates = ({ guard }) =>
  [...state.targets.values()]
    .filter(({ guards }) => guard && guards.includes(guard))
    .map(({ name }) => name);

/**
 * Why this kind of drill cannot start now, or "" if it can.
 * @param {DrillKind} kind
 */
export function drillLock(kind) {
  if (state.drills.some((drill) => drill.state === "RUNNING")) return "A drill is running";
  if (nobodyAnswers()) return "No instance answers";
  if (kind.guard && candidates(kind).length === 0) {
    const off = inForce("SETTING").find(
      ({ key, value }) => key === `${kind.guard}.enabled` && value === "false",
    );
    return off
      ? `The ${kind.id} of ${shortName(off.subject)} is switched off`
      : `No target has a ${kind.id} that is on`;
  }
  return kind.injects ? faultLock() : changeLock();
}

let lastUrl = "";

/**
 * @param {DrillKind} kind
 * @param {string} [target]
 */
export function openDrillForm(kind, target) {
  const targets = candidates(kind);
  openDialog({
    title: `${kind.label} drill`,
    action: "Start drill",
    body: () =>
      html`<p class="faint">
          ${kind.proves} It sends real requests${kind.injects ? " and injects real faults" : ""}.
        </p>
        <div class="fields">
          ${
            kind.guard &&
            choiceField(
              { name: "target", label: "Target", value: target },
              targets.map((name) => [name, shortName(name)]),
            )
          }
          ${textField({ name: "url", label: "URL that reaches it", required: true, value: lastUrl, example: "http://localhost:8080/orders/1", hint: "As the process that serves this page sees it. For several instances, put spaces between." })}
          ${choiceField(
            { name: "method", label: "HTTP method", width: "half" },
            ["GET", "POST", "PUT", "PATCH", "DELETE"].map((method) => [method, method]),
          )}
          ${textField({ name: "rate", label: "Rate", width: "half", example: "Automatic, or such as 50/s" })}
          ${linesField({ name: "headers", label: "Headers", example: "Name: value, one on each line" })}
          ${linesField({ name: "body", label: "Body" })}
        </div>
        <details>
          <summary>Timing and expectations</summary>
          <div class="fields">
            ${OPTIONS.filter(({ kinds }) => kinds?.includes(kind.id) ?? true).map((option) => textField({ ...option, width: "half" }))}
          </div>
        </details>`,
    async onSubmit({ target: guarded, url, method, headers = "", body, rate, ...options }) {
      lastUrl = url;
      await startDrill({
        kind: kind.id,
        target: guarded,
        url,
        method,
        headers: parseHeaders(headers),
        body,
        rate,
        options,
      });
      location.hash = linkTo({ view: "drills" });
    },
  });
}
