/** Each request's dependencies, and what its user saw when one of them was broken. */

import { latency } from "../core/format.js";
import { html } from "../core/html.js";
import { pill } from "../parts/pill.js";
import { targetName } from "../parts/target-name.js";

/** @import { Cell, Request, Trial } from "./feed.js" */

const FAULTS = {
  error: "It fails",
  503: "It answers 503",
  "lost-reply": "A reply is lost",
  hang: "It hangs",
  drip: "Its body drips",
};

const ROLES = /** @type {const} */ ({
  REQUIRED: { tone: "warn", icon: "link", label: "Required" },
  OPTIONAL: { tone: "good", icon: "check", label: "Optional" },
  BACKGROUND: { tone: "plain", icon: "clock", label: "Not waited for" },
  UNKNOWN: { tone: "plain", icon: "search", label: "Not known" },
});

const COLUMNS = ["Dependency", "Role", ...Object.values(FAULTS)];

/** @param {Trial} trial */
const answer = ({ status, degraded }) =>
  status === 0 ? "No answer" : `${status}${degraded ? ", degraded" : ""}`;

/** @param {Trial[]} trials of one fault, on each call that the request makes to the dependency */
function answers(trials) {
  return [...new Set(trials.map(answer))].map((text) => {
    const slowest = Math.max(...trials.filter((t) => answer(t) === text).map((t) => t.millis));
    return html`<div>${text} <span class="faint small">${latency(slowest)}</span></div>`;
  });
}

/**
 * @param {string} request
 * @param {Cell} cell
 */
const dependencyRow = (request, { name, role, trials }) =>
  html`<tr>
    <th scope="row">${request}</th>
    <td>${targetName(name)}</td>
    <td>${pill(ROLES[role])}</td>
    ${Object.keys(FAULTS).map((fault) => html`<td>${answers(trials.filter((trial) => trial.fault === fault))}</td>`)}
  </tr>`;

/** @param {Request} request */
function requestRows({ name, problem, dependencies, notJudged }) {
  const remarks = problem ? [problem, ...notJudged] : notJudged;
  const remarkRow = html`<tr>
    <th scope="row">${name}</th>
    <td colspan=${COLUMNS.length} class="faint small">
      ${remarks.map((remark) => html`<p>${remark}</p>`)}
    </td>
  </tr>`;
  return [
    dependencies.map((cell) => dependencyRow(name, cell)),
    remarks.length > 0 || dependencies.length === 0 ? remarkRow : "",
  ];
}

/** @param {Request[]} requests */
export const matrix = (requests) =>
  html`<div class="scroller" role="group" aria-label="Requests by dependencies" tabindex="0">
    <table class="matrix">
      <thead>
        <tr>
          ${["Request", ...COLUMNS].map((column) => html`<th scope="col">${column}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${requests.map(requestRows)}
      </tbody>
    </table>
  </div>`;
