import { html, repeat } from "../core/html.js";
import { state } from "../core/state.js";
import { viewHead } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { empty } from "../parts/notice.js";
import { DRILL_KINDS, drillLock, openDrillForm } from "./drill-form.js";
import { drillRun } from "./drill-run.js";

/** @param {import("./drill-form.js").DrillKind} kind */
function offer(kind) {
  const lock = drillLock(kind);
  return html`<li class="card">
    <div class="row">
      <span class="kind">${icon(kind.icon)}</span>
      <h2>${kind.label}</h2>
    </div>
    <p class="faint">${kind.proves}</p>
    <div class="row">
      ${button({ label: "Set up", about: `${kind.id} drill`, icon: "play", lock, onClick: () => openDrillForm(kind) })}<span
        class="faint small"
        >${lock}</span
      >
    </div>
  </li>`;
}

export function drills() {
  return html`
    ${viewHead("Drills", "Prove that a guard works. The load, the timing and the criteria come from its own settings. Only the last five drills are kept, so save the reports that you want.")}
    <ul class="offers">
      ${DRILL_KINDS.map(offer)}
    </ul>
    ${
      state.drills.length > 0
        ? repeat(state.drills, ({ id }) => id, drillRun)
        : html`<div class="card">
            ${empty("play", "No drill has run from this page", html`Progress, verdicts and reports appear here. In a pipeline, run <code>fusebox drill</code>.`)}
          </div>`
    }
  `;
}
