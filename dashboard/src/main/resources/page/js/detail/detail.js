/** One target's view. */

import { count, latency, plural, rate, share, words } from "../core/format.js";
import { health } from "../core/health.js";
import { html } from "../core/html.js";
import { isForeign, lookOf } from "../core/kinds.js";
import { shortName } from "../core/names.js";
import { failed, refused, total } from "../core/outcomes.js";
import { linkTo } from "../core/route.js";
import { state } from "../core/state.js";
import { DRILL_KINDS, drillLock, fits, openDrillForm } from "../drills/drill-form.js";
import { fleetNotice } from "../fleet/fleet-notice.js";
import { card } from "../parts/card.js";
import { button, iconButton } from "../parts/controls.js";
import { copy } from "../parts/copy.js";
import { eventList } from "../parts/event-list.js";
import { figureStrip } from "../parts/figures.js";
import { icon } from "../parts/icon.js";
import { inSteps } from "../parts/more.js";
import { empty, notice } from "../parts/notice.js";
import { pill } from "../parts/pill.js";
import { changeList } from "../switches/change-list.js";
import { faultsOn, faultSwitch } from "../switches/fault-switch.js";
import { presets } from "../switches/presets.js";
import { distribution } from "./distribution.js";
import { feedOf } from "./feed.js";
import { guardState } from "./guard-state.js";
import { neighbours } from "./neighbours.js";
import { settingsCard } from "./settings.js";
import { timeline } from "./timeline.js";
import { whyCard } from "./trouble.js";

/** @import { Detail, Target } from "../core/model.js" */

const log = inSteps(6);

/**
 * @param {string} name
 * @param {Target} [target]
 */
function head(name, target) {
  const fullName = target?.signature ?? name;
  const drills = DRILL_KINDS.filter((kind) => target && fits(kind, target));
  return html`<div class="view-head detail-head">
    <a class="button quiet square" href=${linkTo({})} aria-label="Back to the overview"
      >${icon("back")}</a
    >
    <div class="grow">
      <div class="row wrap">
        <h1>${shortName(name)}</h1>
        ${target && pill(health(target))}${iconButton("link", "Copy a link to this view", () => copy("Link", location.href))}
      </div>
      ${fullName === shortName(name) ? "" : html`<code class="faint">${fullName}</code>`}
      ${target?.addresses.length ? html`<p class="faint small">At ${target.addresses.join(", ")}</p>` : ""}
      ${isForeign(name) ? html`<p class="faint small">Another library's guards, which Fusebox only reads. To try them, break what they call.</p>` : ""}
    </div>
    ${drills.map((kind) => button({ label: `${kind.label} drill`, icon: "play", lock: drillLock(kind), onClick: () => openDrillForm(kind, name) }))}
    ${target && !isForeign(name) ? html`<div class="row main-switch">Fault ${faultSwitch(name)}</div>` : ""}
  </div>`;
}

/** @param {Target} target */
function figures({ name, calls, outcomes, fallbacks, stale, retries, attempts, sent, recent }) {
  /**
   * @param {string} label
   * @param {string} tone
   * @param {number} lately
   * @param {string} ever
   */
  const shareOfCalls = (label, tone, lately, ever) => ({
    label,
    value: share(lately, total(recent.outcomes)),
    detail: ever,
    tone: lately > 0 && tone,
  });
  return figureStrip([
    {
      label: "Calls, last 10 s",
      value: rate(recent.rate),
      unit: "/s",
      detail: `${count(calls)} in all`,
    },
    shareOfCalls("Failed", "bad", failed(recent.outcomes), `${count(failed(outcomes))} in all`),
    shareOfCalls("Refused", "warn", refused(recent.outcomes), `${count(refused(outcomes))} in all`),
    shareOfCalls(
      "Fallback",
      "info",
      recent.fallbacks,
      `${count(fallbacks)} in all${stale > 0 ? `, ${count(stale)} stale` : ""}`,
    ),
    {
      label: "Latency p99",
      value: latency(recent.latency.p99),
      detail: `p50 ${latency(recent.latency.p50)}`,
    },
    {
      label: words(lookOf(name).sent),
      value: count(sent),
      detail: `of ${count(attempts + refused(outcomes))} attempted${retries > 0 ? `, ${plural(retries, "retry", "retries")}` : ""}`,
    },
  ]);
}

/** @param {string} name */
function faultsCard(name) {
  const faults = faultsOn(name);
  return card(
    "Faults",
    html`<div class="card-body">${presets(name)}</div>
      ${faults.length > 0 ? html`<div class="narrow">${changeList(faults, { about: name })}</div>` : ""}`,
  );
}

/** @param {Detail} shown */
function body(shown) {
  const { target } = shown;
  const { name } = target;
  const events = shown.events.toReversed();
  return html`${figures(target)}
    <div class="columns">
      <div class="stack">
        ${timeline(shown)}
        ${card("Log", events.length > 0 ? [eventList(log.first(events), name), log.footer(events)] : html`<p class="card-body faint">No transition or change yet.</p>`)}
        ${settingsCard(shown)}
      </div>
      <div class="stack side">
        ${whyCard(shown)} ${guardState(target)} ${isForeign(name) ? "" : faultsCard(name)}
        ${neighbours(target)} ${distribution(shown)}
      </div>
    </div>`;
}

/** @param {string} name */
export function detail(name) {
  const { detail: shown, missing, error } = feedOf(name);
  if (missing) {
    return html`${head(name)}
      <div class="card">
        ${empty("search", "No such target", "It may not have been loaded or called yet, or it was woven only for a fault that has ended. It appears here by itself if it comes.")}
      </div>`;
  }
  return html`${head(name, shown?.target)} ${fleetNotice()}
  ${error && state.connection === "live" ? notice("warn", "plug", `This view is not up to date. ${error}`) : ""}
  ${shown && body(shown)}`;
}
