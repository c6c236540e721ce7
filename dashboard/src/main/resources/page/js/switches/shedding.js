import { read } from "../core/api.js";
import { shed } from "../core/changes.js";
import { html } from "../core/html.js";
import { heldTo, SHED_LEVELS } from "../core/in-force.js";
import { shortName } from "../core/names.js";
import { ownHeader } from "../core/scope.js";
import { changeLock } from "../core/state.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { choiceField, headerField, leaseFields, textField } from "../parts/fields.js";

/** @import { Setting } from "../core/model.js" */

const MOST_NAMED = 20;

/**
 * The targets that shedding at a level refuses.
 * @param {Setting[] | null} settings null if they could not be read
 * @param {string} level
 */
function reach(settings, level) {
  if (!settings) return "The targets that it would refuse could not be read.";
  const levels = Object.keys(SHED_LEVELS);
  const exempt = settings.filter(({ key, value }) =>
    ["priority.enabled=false", "priority.observeOnly=true"].includes(`${key}=${value}`),
  );
  const hit = settings
    .filter(
      ({ key, value }) =>
        key === "priority.value" && levels.indexOf(value) <= levels.indexOf(level),
    )
    .filter(({ target }) => !exempt.some((setting) => setting.target === target))
    .map(({ target }) => shortName(target));
  if (hit.length === 0) return "No target has such a priority, so it would refuse nothing.";
  const rest = hit.length > MOST_NAMED ? ` and ${hit.length - MOST_NAMED} more` : "";
  return `It refuses calls of ${hit.slice(0, MOST_NAMED).join(", ")}${rest}. Targets with no priority are always served.`;
}

async function openShedForm() {
  /** @type {Setting[] | null} */
  const settings = await read("settings").catch(() => null);
  const [now] = heldTo("SHEDDING", ownHeader());
  const left =
    now?.remainingMillis == null ? undefined : `${Math.ceil(now.remainingMillis / 1000)}s`;
  if (document.querySelector("dialog")) return;
  openDialog({
    title: "Shed load",
    action: "Shed",
    body: ({ level }) =>
      html`<div class="fields">
          ${textField({ name: "percent", label: "Refuse this per cent", type: "number", width: "half", required: true, value: now?.value ?? "50" })}
          ${choiceField({ name: "level", label: "Of", width: "half", value: now?.subject }, Object.entries(SHED_LEVELS))}
          ${leaseFields({ for: left, note: now?.note ?? undefined })} ${headerField()}
        </div>
        <p role="status">${reach(settings, level)}</p>`,
    onSubmit({ level, percent, for: length, note, whenHeader }) {
      const [current] = heldTo("SHEDDING", whenHeader);
      // The agent keeps the end of a shedding that is still in force at the same level.
      const sameEnd =
        length === left && current?.subject === level && current.remainingMillis != null;
      const terms = sameEnd ? { note } : { for: length, lasting: !length, note };
      return shed(level, Number(percent), { ...terms, whenHeader });
    },
  });
}

export function shedding() {
  const label = heldTo("SHEDDING", ownHeader()).length > 0 ? "Change shedding" : "Shed load";
  return card(
    "Shedding",
    html`<p class="card-body faint">
      Under overload, refuse a share of the calls with a low priority, to keep the rest quick.
    </p>`,
    html`<span class="push"
      >${button({ label, look: "compact", lock: changeLock(), onClick: openShedForm })}</span
    >`,
  );
}
