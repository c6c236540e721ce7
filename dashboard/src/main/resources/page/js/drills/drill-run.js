import { call } from "../core/api.js";
import { cancelDrill } from "../core/changes.js";
import { clock, words } from "../core/format.js";
import { html } from "../core/html.js";
import { changeLock } from "../core/state.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { download } from "../parts/copy.js";
import { icon } from "../parts/icon.js";
import { pill } from "../parts/pill.js";
import { targetName } from "../parts/target-name.js";
import { reported } from "../parts/toasts.js";
import { inFormWords } from "./drill-options.js";

/** @import { Drill } from "../core/model.js" */

const STATES = /** @type {const} */ ({
  RUNNING: { tone: "info", icon: "play", label: "Running" },
  PASSED: { tone: "good", icon: "check", label: "Passed" },
  FAILED: { tone: "bad", icon: "close", label: "Failed" },
  COULD_NOT_RUN: { tone: "warn", icon: "alert", label: "Could not run" },
});

const CANCELLED = /** @type {const} */ ({ tone: "plain", icon: "stop", label: "Cancelled" });
const WARNING = /** @type {const} */ ({ tone: "warn", icon: "alert", label: "Warning" });

/** @param {Drill["criteria"][number]} criterion */
function criterionItem({ name, passed, measured, cause, check }) {
  const held = cause ? WARNING : STATES.PASSED;
  const verdict = passed ? held : STATES.FAILED;
  return html`<li class="criterion">
    <span class="mark ${verdict.tone}" role="img" aria-label=${verdict.label}
      >${icon(verdict.icon)}</span
    >
    <div>
      ${name}${cause && html`<p class="small ${verdict.tone} toned">${inFormWords(cause)}</p>`}${check && html`<p class="small faint">Check: ${inFormWords(check)}</p>`}
    </div>
    <span class="faint">${inFormWords(measured)}</span>
  </li>`;
}

/** @param {Drill} drill */
function action({ id, kind, startedAt, state, hasReport }) {
  if (state === "RUNNING") {
    return button({
      label: "Cancel drill",
      look: "compact",
      lock: changeLock(),
      onClick: reported("Cancelled the drill.", () => cancelDrill(id)),
    });
  }
  const save = async () =>
    download(
      `fusebox-${kind}-drill-${clock(startedAt).replaceAll(":", "")}.html`,
      await (await call("GET", `drills/${id}/report`, { everywhere: true })).text(),
    );
  return hasReport
    ? button({
        label: "Report",
        icon: "download",
        look: "compact",
        onClick: reported("Saved the report.", save),
      })
    : "";
}

/** @param {Drill} drill */
export function drillRun(drill) {
  const { kind, target, startedAt, state, progress, criteria, conclusion } = drill;
  return card(
    `${words(kind)} drill at ${clock(startedAt)}`,
    [
      conclusion ? html`<p class="card-body conclusion">${inFormWords(conclusion)}</p>` : "",
      criteria.length > 0
        ? html`<ul class="divided">
            ${criteria.map(criterionItem)}
          </ul>`
        : "",
      state === "RUNNING"
        ? html`<div class="card-body">
            <pre>${progress.slice(-12).join("\n") || "Starting…"}</pre>
          </div>`
        : "",
    ],
    html`${target && targetName(target)}<span role="status"
        >${pill(drill.cancelled && state === "COULD_NOT_RUN" ? CANCELLED : STATES[state])}</span
      >${drill.tester && html`<code class="small">${drill.tester}</code>`}<span class="push"
        >${action(drill)}</span
      >`,
  );
}
