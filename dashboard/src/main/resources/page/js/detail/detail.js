/** One target's view. */

import { count, latency, plural, rate, share } from "../core/format.js";
import { health } from "../core/health.js";
import { html } from "../core/html.js";
import { shortName } from "../core/names.js";
import { failed, refused, total } from "../core/outcomes.js";
import { linkTo } from "../core/route.js";
import { state } from "../core/state.js";
import { DRILL_KINDS, drillLock, openDrillForm } from "../drills/drill-form.js";
import { fleetNotice } from "../fleet/fleet-notice.js";
import { card } from "../parts/card.js";
import { button, iconButton } from "../parts/controls.js";
import { copy } from "../parts/copy.js";
import { eventList } from "../parts/event-list.js";
import { figureStrip } from "../parts/figures.js";
import { icon } from "../parts/icon.js";
import { insightList, worstFirst } from "../parts/insights.js";
import { inSteps } from "../parts/more.js";
import { empty, notice } from "../parts/notice.js";
import { pill } from "../parts/pill.js";
import { kindTile, targetName } from "../parts/target-name.js";
import { faultList } from "../switches/fault-list.js";
import { faultsOn, faultSwitch } from "../switches/fault-switch.js";
import { presets } from "../switches/presets.js";
import { distribution } from "./distribution.js";
import { feedOf } from "./feed.js";
import { guardState } from "./guard-state.js";
import { settingsCard } from "./settings.js";
import { timeline } from "./timeline.js";

/** @import { Detail, Target } from "../core/model.js" */

const log = inSteps(6);

/**
 * @param {string} name
 * @param {Target} [target]
 */
function head(name, target) {
  const fullName = target?.signature ?? name;
  const drills = DRILL_KINDS.filter(({ guard }) => guard && target?.guards.includes(guard));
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
    </div>
    ${drills.map((kind) => button({ label: `${kind.label} drill`, icon: "play", lock: drillLock(kind), onClick: () => openDrillForm(kind, name) }))}
    ${target && html`<div class="row main-switch">Fault ${faultSwitch(name)}</div>`}
  </div>`;
}

/** @param {Target} target */
function figures({ calls, outcomes, fallbacks, stale, retries, attempts, sent, recent }) {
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
      label: "Really sent",
      value: count(sent),
      detail: `of ${count(attempts + refused(outcomes))} attempted${retries > 0 ? `, ${plural(retries, "retry", "retries")}` : ""}`,
    },
  ]);
}

/** @param {Target} target */
function neighbours({ name, dependencies, fallbackDependencies }) {
  const callers = [...state.targets.values()].filter((other) => other.dependencies.includes(name));
  const links = [
    ...dependencies.map((other) => ["It calls", other]),
    ...fallbackDependencies.map((other) => ["Its fallback calls", other]),
    ...callers.slice(0, 20).map((other) => ["Called by", other.name]),
  ];
  if (links.length === 0) return "";
  return card(
    "Wiring",
    html`<ul class="divided">
      ${links.map(([relation, other]) => {
        const known = state.targets.get(other);
        return html`<li class="row subject">
          ${kindTile(other)}
          <div class="grow">
            <div class="faint small">${relation}</div>
            <div class="clip">${targetName(other)}</div>
          </div>
          ${known && [pill(health(known)), faultSwitch(other)]}
        </li>`;
      })}
    </ul>`,
  );
}

/** @param {Detail} shown */
function body(shown) {
  const { target, insights } = shown;
  const { name } = target;
  const events = shown.events.toReversed();
  const faults = faultsOn(name);
  return html`${figures(target)}
    <div class="columns">
      <div class="stack">
        ${timeline(shown)}
        ${card("Log", events.length > 0 ? [eventList(log.first(events), name), log.footer(events)] : html`<p class="card-body faint">No transition or change yet.</p>`)}
        ${settingsCard(shown)}
      </div>
      <div class="stack side">
        ${card("Why?", insights.length > 0 ? insightList(worstFirst(insights), name) : html`<p class="insights faint">Nothing needs explaining now. When a guard acts, or should and does not, the reason appears here.</p>`)}
        ${guardState(target)}
        ${card(
          "Faults",
          html`<div class="card-body">${presets(name)}</div>
            ${faults.length > 0 ? html`<div class="narrow">${faultList(faults, name)}</div>` : ""}`,
        )}
        ${distribution(shown)} ${neighbours(target)}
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
