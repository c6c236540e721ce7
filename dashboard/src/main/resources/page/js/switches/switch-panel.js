import { html, repeat } from "../core/html.js";
import { inForce } from "../core/in-force.js";
import { roleOf } from "../core/kinds.js";
import { matchesSearch } from "../core/names.js";
import { param } from "../core/route.js";
import { faultLock, state } from "../core/state.js";
import { fleetNotice } from "../fleet/fleet-notice.js";
import { faultsOffNotice } from "../overview/problems.js";
import { card, viewHead } from "../parts/card.js";
import { button, searchBox } from "../parts/controls.js";
import { inSteps } from "../parts/more.js";
import { empty } from "../parts/notice.js";
import { steadyOrder } from "../parts/steady.js";
import { kindTile, targetName } from "../parts/target-name.js";
import { changeList } from "./change-list.js";
import { exportButton } from "./export.js";
import { openFaultForm } from "./fault-form.js";
import { isFaulted } from "./fault-switch.js";
import { features } from "./features.js";
import { methodSearch } from "./method-search.js";
import { presets } from "./presets.js";
import { shedding } from "./shedding.js";
import { testersCard } from "./testers.js";

const list = inSteps(20);

/** Dependencies come first, as they are what is usually broken. */
const BREAKABLE = ["dependency", "route", "method"];
const steady = steadyOrder(".breakables");

function usualFaults() {
  const search = param("q");
  const rank = (/** @type {string} */ name) => BREAKABLE.indexOf(roleOf(name));
  const targets = steady(
    [...state.targets.values()]
      .filter(({ name }) => rank(name) >= 0 && matchesSearch(name, search))
      .sort((a, b) => rank(a.name) - rank(b.name) || (a.name < b.name ? -1 : 1)),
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
      ? html`<ul class="divided breakables">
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
  const changes = inForce();
  const active =
    changes.length > 0
      ? changeList(changes)
      : html`<p class="card-body faint">
          No change is in force. One click beside a target adds a fault for 5 minutes.
        </p>`;
  return html`
    ${viewHead("Switches", "Break things on purpose, or keep the service up by turning things down.", button({ label: "Add a fault", icon: "plus", look: "primary", lock: faultLock(), onClick: () => openFaultForm() }))}
    ${fleetNotice()} ${faultsOffNotice()}
    <div class="columns">
      <div class="stack">${usualFaults()} ${methodSearch()}</div>
      <div class="stack in-force">
        ${features()} ${shedding()} ${testersCard()}
        ${card("In force", active, html`<span class="push">${exportButton()}</span>`)}
      </div>
    </div>
  `;
}
