import { addUsualFault } from "../core/changes.js";
import { describe, presetsFor } from "../core/faults.js";
import { html } from "../core/html.js";
import { shortName } from "../core/names.js";
import { ownHeader } from "../core/scope.js";
import { faultLock } from "../core/state.js";
import { button } from "../parts/controls.js";
import { reported } from "../parts/toasts.js";
import { openFaultForm } from "./fault-form.js";

const SHARED = "Down hits everybody, so it cannot be held to your header. Use Other";

/**
 * One click for each usual fault, and the form for the rest.
 * @param {string} target
 */
export function presets(target) {
  const about = shortName(target);
  const common = { look: "compact", lock: faultLock(), about };
  return html`<div class="row wrap presets">
    ${presetsFor(target).map(({ label, effect }) => button({ ...common, label, lock: common.lock || (effect.down && ownHeader() ? SHARED : ""), onClick: reported(`${describe(effect)} on ${about}.`, () => addUsualFault(target, effect)) }))}
    ${button({ ...common, label: "Other", icon: "plus", onClick: () => openFaultForm(target) })}
  </div>`;
}
