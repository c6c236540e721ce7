/** Strips under the top bar, for what nobody may overlook in any view. */

import { describe } from "../core/faults.js";
import { clock, plural, span } from "../core/format.js";
import { html } from "../core/html.js";
import { shortName } from "../core/names.js";
import { linkTo } from "../core/route.js";
import { ownHeader } from "../core/scope.js";
import { state } from "../core/state.js";
import { icon } from "../parts/icon.js";

export function connectionBanner() {
  if (!state.status || !state.trouble) return "";
  return html`<div class="banner ${state.connection === "lost" ? "bad" : "warn"}" role="alert">
    ${icon("plug")}<strong>These figures are from ${clock(state.now)}.</strong>
    <span class="clip">${state.trouble} The page goes on by itself when it is back.</span>
  </div>`;
}

/** @param {import("../core/model.js").Fault} fault */
function brief(fault) {
  const scope = fault.whenHeader ? ` for ${fault.whenHeader}` : "";
  return `${describe(fault)} on ${shortName(fault.target)}${scope}, ${span(fault.remainingMillis)} left`;
}

/** The strip is there when all is calm too, or a flipped switch would move from under the pointer. */
export function faultBanner() {
  const { faults, switches } = state;
  const off = switches.features.filter(({ on }) => !on);
  const heads = [
    faults.length > 0 && `${plural(faults.length, "fault")} active`,
    off.length > 0 && `${plural(off.length, "feature")} off`,
    switches.shedding && `Shedding ${switches.shedding.percent}%`,
  ].filter(Boolean);
  if (heads.length === 0) {
    const header = ownHeader();
    return html`<div class="banner calm">
      ${icon("bolt")}<span class="clip"
        >${state.status ? "No fault is active." : ""}
        ${header && `Yours will be held to requests with ${header}.`}</span
      >
    </div>`;
  }
  return html`<div class="banner fault-banner">
    ${icon("bolt")}<strong role="status">${heads.join(" · ")}</strong>
    <span class="clip">${faults.slice(-3).map(brief).join("  ·  ")}</span>
    <a class="row push" href=${linkTo({ view: "switches" })}>Manage${icon("arrow")}</a>
  </div>`;
}
