import { shed } from "../core/changes.js";
import { html } from "../core/html.js";
import { changeLock, state } from "../core/state.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { choiceField, leaseFields, textField } from "../parts/fields.js";
import { leaseText } from "../parts/lease.js";
import { notice } from "../parts/notice.js";
import { reported } from "../parts/toasts.js";

const LEVELS = {
  LOW: "low-priority calls",
  NORMAL: "low and normal calls",
  CRITICAL: "calls of any priority",
};

function openShedForm() {
  const now = state.switches.shedding;
  const left =
    now?.remainingMillis == null ? undefined : `${Math.ceil(now.remainingMillis / 1000)}s`;
  openDialog({
    title: "Shed load",
    action: "Shed",
    body: () =>
      html`<div class="fields">
        ${textField({ name: "percent", label: "Refuse this per cent", type: "number", width: "half", required: true, value: String(now?.percent ?? 50) })}
        ${choiceField({ name: "level", label: "Of", width: "half", value: now?.level }, Object.entries(LEVELS))}
        ${leaseFields({ for: left, note: now?.note ?? undefined })}
      </div>`,
    onSubmit({ level, percent, for: length, note }) {
      const current = state.switches.shedding;
      // The agent keeps the end of a shedding that is still in force at the same level.
      const sameEnd =
        length === left && current?.level === level && current.remainingMillis != null;
      const terms = sameEnd ? { note } : { for: length, lasting: !length, note };
      return shed(level, Number(percent), terms);
    },
  });
}

/**
 * A timed shedding is ended by a lease that is over at once, which uncovers any lasting one.
 * @param {{ level: string, percent: number, remainingMillis?: number | null }} shown
 */
const end = ({ level, percent, remainingMillis }) =>
  remainingMillis == null ? shed(level, 0) : shed(level, percent, { for: "1ns" });

export function shedding() {
  const now = state.switches.shedding;
  const lock = changeLock();
  return card(
    "Shedding",
    html`<div class="card-body">
      ${
        now
          ? notice(
              "warn",
              "shield",
              html`<strong>Refusing ${now.percent}% of ${LEVELS[now.level]}</strong
                ><br />${leaseText(now)}`,
              button({
                label: "End",
                about: "shedding",
                look: "compact",
                lock,
                onClick: reported("That shedding has ended.", () => end(now)),
              }),
            )
          : html`<p class="faint">
              Nothing is being shed. Under overload, refuse a share of the calls with a low
              <code>@Priority</code>, to keep the rest quick.
            </p>`
      }
    </div>`,
    html`<span class="push"
      >${button({ label: now ? "Change" : "Shed load", look: "compact", lock, onClick: openShedForm })}</span
    >`,
  );
}
