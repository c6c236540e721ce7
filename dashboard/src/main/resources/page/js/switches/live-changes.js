import { call } from "../core/api.js";
import { unset } from "../core/changes.js";
import { html } from "../core/html.js";
import { shortName } from "../core/names.js";
import { changeLock, state } from "../core/state.js";
import { card } from "../parts/card.js";
import { button, iconButton } from "../parts/controls.js";
import { download } from "../parts/copy.js";
import { leaseText } from "../parts/lease.js";
import { targetName } from "../parts/target-name.js";
import { reported } from "../parts/toasts.js";

/** Saves the settings of the config file and the lasting live changes as one file. */
export function exportButton() {
  const save = async () =>
    download("fusebox.yaml", await (await call("GET", "settings/export")).text());
  return button({
    label: "Export YAML",
    icon: "download",
    look: "compact",
    onClick: reported(
      "Saved the settings as fusebox.yaml. Timed changes, switches and faults are left out.",
      save,
    ),
  });
}

/** @param {import("../core/model.js").Setting} change under the pattern that it was made for */
export function undoButton(change) {
  const { target, key } = change;
  return iconButton(
    "undo",
    `Undo ${key}`,
    reported(`Undid ${key} on ${shortName(target)}.`, () => unset(change)),
    changeLock(),
  );
}

export function liveChanges() {
  const changes = state.liveSettings;
  return card(
    "Live settings",
    changes.length > 0
      ? html`<ul class="divided">
          ${changes.map(
            (change) =>
              html`<li class="row">
                <div class="grow">
                  ${targetName(change.target)}
                  <div><code>${change.key} = ${change.value}</code></div>
                  <div class="faint small">${leaseText(change)}</div>
                </div>
                ${undoButton(change)}
              </li>`,
          )}
        </ul>`
      : html`<p class="card-body faint">
          No setting has been changed live. Open a target to edit its guards.
        </p>`,
    html`<span class="push">${exportButton()}</span>`,
  );
}
