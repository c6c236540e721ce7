import { messageOf } from "../core/api.js";
import { startDrill } from "../core/changes.js";
import { html } from "../core/html.js";
import { inForce } from "../core/in-force.js";
import { isForeign } from "../core/kinds.js";
import { shortName } from "../core/names.js";
import { linkTo } from "../core/route.js";
import { changeLock, faultLock, nobodyAnswers, state } from "../core/state.js";
import { openDialog } from "../parts/dialog.js";
import { choiceField, linesField, parseHeaders, textField } from "../parts/fields.js";
import { inFormWords, OPTIONS, RATE, SETTINGS, URL_FIELD, WATCH } from "./drill-options.js";

/** @typedef {{ id: string, label: string, icon: import("../parts/icon.js").IconName, guard?: string, injects?: boolean, ownLoad?: boolean, proves: string }} DrillKind */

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
    id: "overload",
    label: "Overload",
    icon: "sliders",
    guard: "bulkhead",
    injects: true,
    ownLoad: true,
    proves:
      "It stays quick and busy at twice its capacity, and when most of that capacity is lost.",
  },
  {
    id: "knee",
    label: "Knee",
    icon: "pulse",
    proves: "Raises the rate until latency or errors give way, and names the limit to set.",
  },
];

/**
 * Whether a drill can be run on a target. The fallback of another library's guard is the
 * application's own code, so any of them may have one.
 * @param {DrillKind} kind
 * @param {{ name: string, guards: string[] }} target
 */
export const fits = ({ guard }, { name, guards }) =>
  guard !== undefined && (guards.includes(guard) || (guard === "fallback" && isForeign(name)));

/** @param {DrillKind} kind */
const candidates = (kind) =>
  [...state.targets.values()].filter((target) => fits(kind, target)).map(({ name }) => name);

/** @param {string} text a setting on each line */
function parseSettings(text) {
  const lines = text.split("\n").filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line, i) => {
      const equals = line.indexOf("=");
      if (equals < 1) throw new Error(`Setting ${i + 1} must be written as key=value.`);
      return [line.slice(0, equals).trim(), line.slice(equals + 1).trim()];
    }),
  );
}

/**
 * Why this kind of drill cannot start now, or "" if it can.
 * @param {DrillKind} kind
 */
export function drillLock(kind) {
  if (state.drills.some((drill) => drill.state === "RUNNING")) return "A drill is running";
  if (nobodyAnswers()) return "No instance answers";
  if (kind.guard && candidates(kind).length === 0) {
    const guard = kind.id === "overload" ? kind.guard : kind.id;
    const off = inForce("SETTING").find(
      ({ key, value }) => key === `${kind.guard}.enabled` && value === "false",
    );
    return off
      ? `The ${guard} of ${shortName(off.subject)} is switched off`
      : `No target has a ${guard} that is on`;
  }
  return kind.injects ? faultLock() : changeLock();
}

let lastUrl = "";

/**
 * Whom a drill disturbs.
 * @param {DrillKind} kind
 * @param {boolean} watching
 */
function reach({ injects }, watching) {
  if (watching) return injects ? "Its faults hit everybody's requests." : "It sends nothing.";
  return injects
    ? "It sends real requests, and injects real faults into those alone."
    : "It sends real requests, which share limits and capacity with everybody's.";
}

/** @param {DrillKind} kind */
const requestFields = ({ ownLoad }) => [
  textField({
    ...URL_FIELD,
    required: true,
    value: lastUrl,
    example: "http://localhost:8080/orders/1",
    hint: "As the process that serves this page sees it. For several instances, put spaces between.",
  }),
  choiceField(
    { name: "method", label: "HTTP method", width: "half" },
    ["GET", "POST", "PUT", "PATCH", "DELETE"].map((method) => [method, method]),
  ),
  ownLoad ? "" : textField({ ...RATE, width: "half" }),
  linesField({ name: "headers", label: "Headers", example: "Name: value, one on each line" }),
  linesField({ name: "body", label: "Body" }),
];

/**
 * @param {DrillKind} kind
 * @param {string} [target]
 */
export function openDrillForm(kind, target) {
  const targets = candidates(kind);
  openDialog({
    title: `${kind.label} drill`,
    action: "Start drill",
    body: ({ watch }) =>
      html`<p class="faint">${kind.proves} ${reach(kind, Boolean(watch))}</p>
        <div class="fields">
          ${
            kind.guard &&
            choiceField(
              { name: "target", label: "Target", value: target },
              targets.map((name) => [name, shortName(name)]),
            )
          }
          ${watch ? "" : requestFields(kind)}
        </div>
        <details>
          <summary>More options</summary>
          <div class="fields">
            ${OPTIONS.filter(({ kinds }) => kinds?.includes(kind.id) ?? true).map((option) => textField({ ...option, width: "half" }))}
            ${
              kind.guard && [
                kind.ownLoad
                  ? ""
                  : choiceField(WATCH, [
                      ["", "Leave it alone, and send requests"],
                      ["true", "Judge it, and send none"],
                    ]),
                linesField(SETTINGS),
              ]
            }
          </div>
        </details>`,
    async onSubmit({ target: guarded, url, method, headers = "", body, set = "", ...options }) {
      lastUrl = url ?? lastUrl;
      const request = { url, method, headers: parseHeaders(headers), body };
      const order = { kind: kind.id, target: guarded, settings: parseSettings(set), options };
      try {
        await startDrill({ ...order, ...request });
      } catch (failure) {
        throw new Error(inFormWords(messageOf(failure)), { cause: failure });
      }
      location.hash = linkTo({ view: "drills" });
    },
  });
}
