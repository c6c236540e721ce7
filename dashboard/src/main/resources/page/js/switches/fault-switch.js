import { addUsualFault, endFaults } from "../core/changes.js";
import { covers } from "../core/faults.js";
import { html } from "../core/html.js";
import { inForce } from "../core/in-force.js";
import { isForeign } from "../core/kinds.js";
import { shortName } from "../core/names.js";
import { ownHeader, sameHeader } from "../core/scope.js";
import { faultLock } from "../core/state.js";
import { toggle } from "../parts/controls.js";
import { icon } from "../parts/icon.js";
import { reported } from "../parts/toasts.js";

/**
 * The faults on a target, on any of the chosen instances.
 * @param {string} target
 */
export const faultsOn = (target) =>
  inForce("FAULT").filter(({ fault }) => fault && covers(fault, target));

/** @param {string} target */
export const isFaulted = (target) => faultsOn(target).length > 0;

/**
 * On makes every call fail; off ends the target's faults. It leaves alone those that are held to
 * another tester's header.
 * @param {string} target
 */
export function faultSwitch(target) {
  if (isForeign(target)) {
    return html`<span
      class="faint no-switch"
      title="Fusebox only reads another library's guards. Break what it calls."
      role="img"
      aria-label="Read-only"
      >${icon("eye")}</span
    >`;
  }
  const own = faultsOn(target).flatMap(({ fault }) =>
    fault && sameHeader(fault.whenHeader, ownHeader()) ? [fault] : [],
  );
  const name = shortName(target);
  const patterns = [...new Set(own.map((fault) => shortName(fault.target)))].join(" and ");
  return toggle({
    label: `Fault on ${name}`,
    on: own.length > 0,
    tone: "fault",
    lock: faultLock(),
    onFlip:
      own.length > 0
        ? reported(`Ended the fault on ${patterns}.`, () => endFaults(own))
        : reported(`Calls to ${name} now fail.`, () => addUsualFault(target, { error: true })),
  });
}
