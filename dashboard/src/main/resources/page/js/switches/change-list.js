/** The one list of what is not as deployed: each change with who, where and until when. */

import { extend, undo } from "../core/changes.js";
import { plural } from "../core/format.js";
import { html, repeat } from "../core/html.js";
import { summary, whereabouts, wording } from "../core/in-force.js";
import { sameHeader } from "../core/scope.js";
import { changeLock, state } from "../core/state.js";
import { button, iconButton } from "../parts/controls.js";
import { copy } from "../parts/copy.js";
import { icon } from "../parts/icon.js";
import { timeLeft } from "../parts/lease.js";
import { targetName } from "../parts/target-name.js";
import { reported } from "../parts/toasts.js";
import { trippedBreakers } from "./testers.js";

/** @import { Fault, LiveChange } from "../core/model.js" */

const PICTURES = /** @type {const} */ ({
  FAULT: "bolt",
  BREAKER: "open",
  FEATURE: "pause",
  SHEDDING: "shield",
  SETTING: "sliders",
});

/** @param {LiveChange} change */
export const undoing = (change) => reported(`Undid: ${summary(change)}.`, () => undo(change));

/** @param {LiveChange} change */
export const undoButton = (change) =>
  button({
    label: "Undo",
    about: summary(change),
    look: "compact",
    lock: changeLock(),
    onClick: undoing(change),
  });

/** @param {LiveChange} change */
function facts(change) {
  const { fault, note, remainingMillis, whenHeader } = change;
  const all = [
    timeLeft(remainingMillis),
    fault &&
      (fault.hits > 0
        ? plural(fault.hits, "hit")
        : html`<span class="warn toned">no hits yet</span>`),
    whenHeader && html`only with <code>${fault?.whenHeader ?? whenHeader}</code>`,
    whereabouts(change),
    note && html`<q>${note}</q>`,
  ];
  return html`<div class="faint small">
    ${all.filter(Boolean).map((fact, i) => [i > 0 ? " · " : "", fact])}
  </div>`;
}

/**
 * What a fault has done to its tester's own guards, and why it may not be working.
 * @param {Fault} fault
 */
function remarks({ id, whenHeader }) {
  const tester = state.testers.find(({ header }) => sameHeader(header, whenHeader));
  return [
    tester ? trippedBreakers(tester) : "",
    state.insights
      .filter((insight) => insight.fault === id)
      .map(({ sentence }) => html`<p class="small warn toned">${sentence}</p>`),
  ];
}

/** @param {LiveChange} change */
function tools(change) {
  const about = summary(change);
  const command = change.fault && state.commands[change.fault.id];
  const later = reported(`Five more minutes: ${about}.`, () => extend(change, "5m"));
  return [
    command ? iconButton("copy", "Copy as a command", () => copy("Command", command)) : "",
    change.remainingMillis == null
      ? ""
      : button({
          label: "+5 min",
          about,
          look: "compact quiet",
          lock: changeLock(),
          onClick: later,
        }),
  ];
}

/**
 * @param {LiveChange[]} changes
 * @param {object} [options]
 * @param {string} [options.about] the target that needs no naming
 * @param {boolean} [options.brief] with no tool but Undo, and no remarks
 */
export function changeList(changes, { about, brief } = {}) {
  /** @param {LiveChange} change */
  function item(change) {
    const { effect, on } = wording(change);
    return html`<li class="change" data-change=${change.kind}>
      <span class="mark fault">${icon(PICTURES[change.kind])}</span>
      <div class="grow">
        <strong>${effect}</strong
        >${on && on !== about ? html` <span class="faint">on</span> ${targetName(on)}` : ""}
        ${facts(change)} ${change.fault && !brief ? remarks(change.fault) : ""}
      </div>
      <div class="row actions">${brief ? "" : tools(change)}${undoButton(change)}</div>
    </li>`;
  }
  return html`<ul class="divided changes ${brief ? "brief" : ""}">
    ${repeat(changes, ({ id }) => id, item)}
  </ul>`;
}
