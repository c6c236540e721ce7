import { html, repeat } from "../core/html.js";
import { matchesSearch } from "../core/names.js";
import { param } from "../core/route.js";
import { faultLock, state } from "../core/state.js";
import { fleetNotice } from "../fleet/fleet-notice.js";
import { faultsOffNotice } from "../overview/problems.js";
import { card, viewHead } from "../parts/card.js";
import { button, searchBox } from "../parts/controls.js";
import { inSteps } from "../parts/more.js";
import { empty } from "../parts/notice.js";
import { kindTile, targetName } from "../parts/target-name.js";
import { openFaultForm } from "./fault-form.js";
import { faultList } from "./fault-list.js";
import { isFaulted } from "./fault-switch.js";
import { features } from "./features.js";
import { liveChanges } from "./live-changes.js";
import { methodSearch } from "./method-search.js";
import { ownHeaderCard } from "./own-header.js";
import { presets } from "./presets.js";
import { shedding } from "./shedding.js";

const list = inSteps(20);

/** Dependencies come first, as they are what is usually broken. */
function usualFaults() {
  const search = param("q");
  const targets = [...state.targets.values()]
    .filter(({ name }) => matchesSearch(name, search))
    .sort(
      (a, b) =>
        Number(a.kind === "METHOD") - Number(b.kind === "METHOD") || (a.name < b.name ? -1 : 1),
    );
  const rows = repeat(
    list.first(targets),
    ({ name }) => name,
    ({ name }) =>
      html`<li class="row wrap breakable ${isFaulted(name) ? "faulted" : ""}" data-target=${name}>
        <div class="row subject">${kindTile(name)}${targetName(name)}</div>
        ${presets(name)}
      </li>`,
  );
  return card(
    "Break something",
    targets.length > 0
      ? html`<ul class="divided">
            ${rows}
          </ul>
          ${list.footer(targets)}`
      : empty(
          "search",
          "No target here",
          "Search for any method, or add a fault for a dependency that has not been called yet.",
        ),
    searchBox("Search targets and methods"),
  );
}

export function switchPanel() {
  const active =
    state.faults.length > 0
      ? faultList(state.faults)
      : html`<p class="card-body faint">
          No fault is active. One click beside a target adds one for 5 minutes.
        </p>`;
  return html`
    ${viewHead("Switches", "Break things on purpose, or keep the service up by turning things down.", button({ label: "Add a fault", icon: "plus", look: "primary", lock: faultLock(), onClick: () => openFaultForm() }))}
    ${fleetNotice()} ${faultsOffNotice()}
    <div class="columns">
      <div class="stack">${usualFaults()} ${methodSearch()}</div>
      <div class="stack in-force">
        ${card("Active faults", active)} ${features()} ${shedding()} ${ownHeaderCard()}
        ${liveChanges()}
      </div>
    </div>
  `;
}
