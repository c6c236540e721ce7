import { call } from "../core/api.js";
import { clock } from "../core/format.js";
import { html } from "../core/html.js";
import { changeLock } from "../core/state.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { copy, download } from "../parts/copy.js";
import { icon } from "../parts/icon.js";
import { pill } from "../parts/pill.js";
import { targetName } from "../parts/target-name.js";
import { reported } from "../parts/toasts.js";
import { refresh } from "./feed.js";
import { matrix } from "./matrix.js";

/** @import { Audit, Finding } from "./feed.js" */

const STATES = /** @type {const} */ ({
  RUNNING: { tone: "info", icon: "play", label: "Running" },
  NO_FINDINGS: { tone: "good", icon: "check", label: "No findings" },
  FINDINGS: { tone: "bad", icon: "alert", label: "Findings" },
  COULD_NOT_RUN: { tone: "warn", icon: "alert", label: "Could not run" },
  CANCELLED: { tone: "plain", icon: "stop", label: "Cancelled" },
});

/** @param {Audit} audit */
function stateOf({ result, cancelled, breakdown }) {
  const verdict = breakdown ? "COULD_NOT_RUN" : result.verdict;
  return STATES[cancelled && verdict === "COULD_NOT_RUN" ? "CANCELLED" : verdict];
}

/** @param {Finding} finding */
const findingItem = ({ id, request, dependency, seen, lines, reproduce, fix }) =>
  html`<li class="criterion">
    <span class="mark bad" role="img" aria-label="Finding">${icon("alert")}</span>
    <div>
      <div class="row"><strong>${id}</strong> ${request} ${targetName(dependency)}</div>
      <p class="small">${seen}</p>
      ${lines.map((line, i) => html`<p class="small faint">${i === 0 ? "At" : "from"} <code>${line}</code></p>`)}
      <p class="small faint">Fix: ${fix}</p>
    </div>
    ${button({ label: "Copy commands", about: `${id} in ${request} on ${dependency}`, icon: "copy", look: "compact", onClick: () => copy("Commands", reproduce) })}
  </li>`;

/** @param {Audit} audit */
function actions({ id, startedAt, running, result, breakdown }) {
  if (running) {
    const cancel = () => call("DELETE", `audits/${id}`, { everywhere: true }).then(refresh);
    const onClick = reported("Cancelled the audit.", cancel);
    return button({ label: "Cancel audit", look: "compact", lock: changeLock(), onClick });
  }
  /** @type {(label: string, path: string, ending: string) => unknown} */
  const saving = (label, path, ending) => {
    const name = `fusebox-audit-${clock(startedAt).replaceAll(":", "")}${ending}`;
    const save = async () =>
      download(
        name,
        await (await call("GET", `audits/${id}/${path}`, { everywhere: true })).text(),
      );
    return button({ label, icon: "download", look: "compact", onClick: reported("Saved.", save) });
  };
  if (breakdown) return "";
  return [
    result.findings.some(({ timeout }) => timeout) ? saving("Fixes", "fixes", "-fixes.yaml") : "",
    saving("Report", "report", ".html"),
  ];
}

/** @param {Audit} audit */
export function auditRun(audit) {
  const { startedAt, running, progress, result, breakdown } = audit;
  return card(
    `Audit at ${clock(startedAt)}`,
    [
      running
        ? html`<div class="card-body">
            <pre>${progress.slice(-4).join("\n") || "Starting…"}</pre>
          </div>`
        : html`<p class="card-body conclusion">${breakdown ?? result.conclusion}</p>`,
      result.findings.length > 0
        ? html`<ul class="divided">
            ${result.findings.map(findingItem)}
          </ul>`
        : "",
      matrix(result.requests),
    ],
    html`<span role="status">${pill(stateOf(audit))}</span
      ><span class="push row">${actions(audit)}</span>`,
  );
}
