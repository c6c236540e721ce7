import { switchFeature } from "../core/changes.js";
import { html, repeat } from "../core/html.js";
import { inForce, whereabouts } from "../core/in-force.js";
import { changeLock, state } from "../core/state.js";
import { card } from "../parts/card.js";
import { iconButton, toggle } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { leaseFields } from "../parts/fields.js";
import { leaseText } from "../parts/lease.js";
import { targetNames } from "../parts/target-name.js";
import { reported } from "../parts/toasts.js";

/** @param {string} name */
function openTimedSwitch(name) {
  openDialog({
    title: `Switch off ${name}`,
    action: "Switch off",
    body: () => html`<div class="fields">${leaseFields()}</div>`,
    onSubmit: (terms) => switchFeature(name, false, terms),
  });
}

/** @param {import("../core/model.js").Feature} feature */
function featureItem({ name, targets }) {
  const off = inForce("FEATURE").find(({ subject }) => subject === name);
  const on = !off;
  const onFlip = reported(`${name} is ${on ? "off" : "on"}.`, () => switchFeature(name, !on));
  return html`<li class="row">
    <div class="grow">
      <div class="name">${name}</div>
      <div class="faint small relations">
        ${off ? ["Off", leaseText(off), whereabouts(off)].filter(Boolean).join(" · ") : html`On · ${targetNames(targets)}`}
      </div>
    </div>
    ${iconButton("clock", `Switch off ${name} for a time`, () => openTimedSwitch(name), changeLock())}
    ${toggle({ label: `Feature ${name}`, on, tone: "good", lock: changeLock(), onFlip })}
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
