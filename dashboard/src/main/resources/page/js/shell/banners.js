/** Strips under the top bar, for what nobody may overlook in any view. */

import { clock, plural } from "../core/format.js";
import { html } from "../core/html.js";
import { summary, whereabouts } from "../core/in-force.js";
import { redraw } from "../core/redraw.js";
import { ownHeader } from "../core/scope.js";
import { isOld, state } from "../core/state.js";
import { icon } from "../parts/icon.js";
import { timeLeft } from "../parts/lease.js";
import { changeList } from "../switches/change-list.js";

/** @import { LiveChange } from "../core/model.js" */

/** @type {Record<LiveChange["kind"], (changes: LiveChange[]) => string>} */
const HEADS = {
  FAULT: ({ length }) => `${plural(length, "fault")} active`,
  BREAKER: ({ length }) => `${plural(length, "breaker")} forced`,
  FEATURE: ({ length }) => `${plural(length, "feature")} off`,
  SHEDDING: (all) => `Shedding ${Math.max(...all.map(({ value }) => Number(value)))}%`,
  SETTING: ({ length }) => plural(length, "live setting"),
};

let listed = false;

export function connectionBanner() {
  if (!isOld()) return "";
  return html`<div class="banner ${state.connection === "lost" ? "bad" : "warn"}" role="alert">
    ${icon("plug")}<strong>These figures are from ${clock(state.now)}.</strong>
    <span class="clip"
      >${state.trouble || "Waiting for the agent."} The page goes on by itself when it is
      back.</span
    >
  </div>`;
}

/** @param {LiveChange} change */
function brief(change) {
  return [summary(change), timeLeft(change.remainingMillis), whereabouts(change)]
    .filter(Boolean)
    .join(", ");
}

function calm() {
  const header = ownHeader();
  const unread = state.status?.members.some(({ error }) => error);
  return html`<div class="banner calm">
    ${icon("bolt")}<span class="clip"
      >${state.status ? `Nothing is changed${unread || isOld() ? ", as far as is known" : ": all is as deployed"}.` : ""}
      ${header && `Your faults and switches will be held to requests with ${header}.`}</span
    >
  </div>`;
}

/** @param {ToggleEvent} event */
function follow({ newState }) {
  listed = newState === "open";
  redraw();
}

/**
 * All that is not as deployed, on any instance. The strip is there when all is calm too, or a
 * flipped switch would move from under the pointer.
 */
export function changeBanner() {
  const { changes } = state;
  if (changes.length === 0) {
    listed = false;
    return calm();
  }
  const byKind = Map.groupBy(changes, ({ kind }) => kind);
  const heads = [...byKind].map(
    ([kind, some]) =>
      HEADS[kind](some) + (some.every(({ whenHeader }) => whenHeader) ? " for testers" : ""),
  );
  const mild = byKind.size === 1 && byKind.has("SETTING");
  return html`<div class="banner change-banner ${mild ? "fault" : "loud"}">
      ${icon("bolt")}<strong role="status">${heads.join(" · ")}</strong>
      <span class="clip">${changes.slice(0, 3).map(brief).join("  ·  ")}</span>
      <button type="button" class="row push" popovertarget="in-force">Review${icon("down")}</button>
    </div>
    <section id="in-force" class="card" aria-label="Not as deployed" popover @toggle=${follow}>
      ${listed ? changeList(changes) : ""}
    </section>`;
}
