import { endFault, renewFault } from "../core/changes.js";
import { describe } from "../core/faults.js";
import { plural, span } from "../core/format.js";
import { html, repeat } from "../core/html.js";
import { shortName } from "../core/names.js";
import { changeLock, state } from "../core/state.js";
import { button } from "../parts/controls.js";
import { copy } from "../parts/copy.js";
import { icon } from "../parts/icon.js";
import { pill } from "../parts/pill.js";
import { targetName } from "../parts/target-name.js";
import { reported } from "../parts/toasts.js";

/** @import { Fault } from "../core/model.js" */

/** @param {Fault} fault */
function reach({ instances }) {
  const members = state.status?.members ?? [];
  const without = members.filter(({ id }) => !instances.includes(id)).map(({ id }) => id);
  if (members.length === 0) return "";
  const exceptions =
    without.length > instances.length
      ? `: ${instances.join(", ")}`
      : `; not on ${without.join(", ")}`;
  return html`<p class="faint small">
    On ${instances.length} of
    ${plural(members.length, "instance")}${without.length > 0 ? exceptions : ""}
  </p>`;
}

/**
 * @param {Fault} fault
 * @param {string} [about]
 */
function faultItem(fault, about) {
  const { id, target, hits, note, whenHeader, remainingMillis } = fault;
  const name = shortName(target);
  const command = state.commands[id];
  const remarks = state.insights.filter((insight) => insight.fault === id && !about);
  return html`<li class="fault-item" data-fault=${id}>
    <span class="mark fault">${icon("bolt")}</span>
    <div class="grow stack tight">
      <div>
        <strong>${describe(fault)}</strong
        >${target === about ? "" : html` <span class="faint">on</span> ${targetName(target)}`}
      </div>
      <div class="row wrap">
        ${pill({ tone: "fault", icon: "clock", label: `${span(remainingMillis)} left` })}
        ${pill({ tone: hits > 0 ? "plain" : "warn", icon: "pulse", label: hits > 0 ? plural(hits, "hit") : "No hits yet" })}
        ${whenHeader && html`<span class="small">only with <code>${whenHeader}</code></span>`}
        ${note && html`<q class="faint small">${note}</q>`}
      </div>
      ${reach(fault)}
      ${remarks.map(({ sentence }) => html`<p class="small warn toned">${sentence}</p>`)}
      <div class="row actions">
        ${button({ label: "End", about: name, look: "compact", lock: changeLock(), onClick: reported(`Ended the fault on ${name}.`, () => endFault(id, true)) })}
        ${button({ label: "Renew", about: name, icon: "renew", look: "compact quiet", lock: changeLock(), onClick: reported(`Renewed the fault on ${name}.`, () => renewFault(id)) })}
        ${button({ label: "Copy as a command", icon: "copy", look: "compact quiet", lock: command ? "" : "Not ready yet", onClick: () => copy("Command", command) })}
      </div>
    </div>
  </li>`;
}

/**
 * @param {Fault[]} faults
 * @param {string} [about] the target that needs no naming
 */
export function faultList(faults, about) {
  return html`<ul class="divided">
    ${repeat(
      faults,
      ({ id }) => id,
      (fault) => faultItem(fault, about),
    )}
  </ul>`;
}
