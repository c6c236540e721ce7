import { addUsualFault, endFault } from "../core/changes.js";
import { covers } from "../core/faults.js";
import { shortName } from "../core/names.js";
import { chosenInstances } from "../core/route.js";
import { ownHeader } from "../core/scope.js";
import { faultLock, state } from "../core/state.js";
import { toggle } from "../parts/controls.js";
import { reported } from "../parts/toasts.js";

/**
 * The faults on a target, on any of the chosen instances.
 * @param {string} target
 */
export function faultsOn(target) {
  const chosen = chosenInstances();
  return state.faults.filter(
    (fault) =>
      covers(fault, target) &&
      (chosen.length === 0 || fault.instances.some((id) => chosen.includes(id))),
  );
}

/** @param {string} target */
export const isFaulted = (target) => faultsOn(target).length > 0;

/**
 * On makes every call fail; off ends the target's faults. It leaves alone those that are held to
 * another tester's header.
 * @param {string} target
 */
export function faultSwitch(target) {
  const own = faultsOn(target).filter(({ whenHeader }) => whenHeader === ownHeader());
  const name = shortName(target);
  const patterns = [...new Set(own.map((fault) => shortName(fault.target)))].join(" and ");
  return toggle({
    label: `Fault on ${name}`,
    on: own.length > 0,
    tone: "fault",
    lock: faultLock(),
    onFlip:
      own.length > 0
        ? reported(`Ended the fault on ${patterns}.`, () =>
            Promise.all(own.map(({ id }) => endFault(id))),
          )
        : reported(`Calls to ${name} now fail.`, () => addUsualFault(target, { error: true })),
  });
}
