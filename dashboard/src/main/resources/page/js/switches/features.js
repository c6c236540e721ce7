import { switchFeature } from "../core/changes.js";
import { html, repeat } from "../core/html.js";
import { heldTo, whereabouts } from "../core/in-force.js";
import { ownHeader } from "../core/scope.js";
import { changeLock, state } from "../core/state.js";
import { card } from "../parts/card.js";
import { iconButton, toggle } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { headerField, leaseFields } from "../parts/fields.js";
import { leaseText } from "../parts/lease.js";
import { targetNames } from "../parts/target-name.js";
import { reported } from "../parts/toasts.js";

/** @param {string} name */
function openTimedSwitch(name) {
  openDialog({
    title: `Switch off ${name}`,
    action: "Switch off",
    body: () => html`<div class="fields">${leaseFields()} ${headerField()}</div>`,
    onSubmit: (terms) => switchFeature(name, false, terms),
  });
}

/** @param {import("../core/model.js").Feature} feature */
function featureItem({ name, targets }) {
  const offFor = (/** @type {string | undefined} */ header) =>
    heldTo("FEATURE", header).find(({ subject }) => subject === name);
  const whenHeader = ownHeader();
  const off = offFor(undefined) ?? offFor(whenHeader);
  const on = !off;
  const whose = whenHeader ? " for your requests" : "";
  const onFlip = reported(`${name} is ${on ? "off" : "on"}${whose}.`, () =>
    switchFeature(name, !on, { whenHeader }),
  );
  // A tester's switch moves only their own position, which cannot lift everybody's.
  const shared =
    whenHeader && offFor(undefined) ? "It is off for everybody. Undo that under In force" : "";
  const position = off?.whenHeader ? "Off for your requests" : "Off";
  return html`<li class="row">
    <div class="grow">
      <div class="name">${name}</div>
      <div class="faint small relations">
        ${off ? [position, leaseText(off), whereabouts(off)].filter(Boolean).join(" · ") : html`On · ${targetNames(targets)}`}
      </div>
    </div>
    ${iconButton("clock", `Switch off ${name} for a time`, () => openTimedSwitch(name), changeLock())}
    ${toggle({ label: `Feature ${name}`, on, tone: "good", lock: changeLock() || shared, onFlip })}
  </li>`;
}

export function features() {
  const all = state.features;
  return card(
    "Features",
    all.length > 0
      ? html`<ul class="divided">
          ${repeat(all, ({ name }) => name, featureItem)}
        </ul>`
      : html`<p class="card-body faint">
          Mark a method <code>@Switchable</code> to turn its feature off and on here.
        </p>`,
  );
}
