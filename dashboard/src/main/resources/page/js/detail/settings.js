/** The effective settings of a target, each with where it came from. */

import { set } from "../core/changes.js";
import { guardOf, titleOf } from "../core/guards.js";
import { html, repeat } from "../core/html.js";
import { changeLock, state } from "../core/state.js";
import { card } from "../parts/card.js";
import { button } from "../parts/controls.js";
import { leaseText } from "../parts/lease.js";
import { reported } from "../parts/toasts.js";
import { exportButton, undoButton } from "../switches/live-changes.js";
import { attributeOf, openGuardForm, openSettingsForm } from "./settings-form.js";

/** @import { Detail, Mode, Setting } from "../core/model.js" */

/**
 * The live change behind a value, if it was made for this very target. One made for a pattern is
 * undone on the switch panel, where its reach is plain.
 * @param {Setting} setting
 */
const changeBehind = ({ target, key, value }) =>
  state.liveSettings.findLast(
    (change) => change.target === target && change.key === key && change.value === value,
  );

/**
 * @param {string} target
 * @param {string} section
 * @param {Setting[]} settings
 */
function modeChoice(target, section, settings) {
  const now = Object.fromEntries(settings.map(({ key, value }) => [attributeOf(key), value]));
  const { modes } = guardOf(section);
  const active = modes.find(({ values }) =>
    Object.entries(values).every(([attribute, value]) => now[attribute] === value),
  );

  /** @param {Mode} mode */
  async function enter({ values }) {
    const changes = Object.entries(values)
      .filter(([attribute, value]) => now[attribute] !== value)
      .map(([attribute, value]) => [`${section}.${attribute}`, value]);
    // In one change, or a guard would refuse calls on its way from off to observe-only.
    if (changes.length > 0) await set(target, Object.fromEntries(changes));
  }
  return html`<div class="segments" role="group" aria-label="Mode of ${titleOf(section)}">
    ${modes.map((mode) => html`<button type="button" aria-pressed=${mode === active} title=${changeLock()} ?disabled=${changeLock() !== ""} @click=${reported(`${titleOf(section)}: ${mode.title.toLowerCase()}.`, () => enter(mode))}>${mode.title}</button>`)}
  </div>`;
}

/** @param {Setting} setting */
function settingItem(setting) {
  const { key, value, source } = setting;
  const change = changeBehind(setting);
  return html`<div class="setting ${source.toLowerCase()}" data-setting=${key}>
    <dt>${attributeOf(key)}</dt>
    <dd><code>${value || "none"}</code></dd>
    <dd class="row source">
      ${source.toLowerCase()}${source === "LIVE" ? `, ${leaseText(setting)}` : ""}${change ? undoButton(change) : ""}
    </dd>
  </div>`;
}

/**
 * @param {string} target
 * @param {string} section
 * @param {Setting[]} settings
 */
function guardSettings(target, section, settings) {
  const guard = titleOf(section);
  const { modes } = guardOf(section);
  const isMode = (/** @type {Setting} */ { key }) =>
    modes.some(({ values }) => attributeOf(key) in values);
  const editable = settings.filter((setting) => !isMode(setting));
  const listed = settings.filter((setting) => !isMode(setting) || setting.source !== "DEFAULT");
  return html`<li class="stack tight" data-guard=${section}>
    <div class="row wrap">
      <h3 class="grow">${guard}</h3>
      ${settings.some(isMode) ? modeChoice(target, section, settings) : ""}
      ${editable.length > 0 ? button({ label: "Edit", about: guard, icon: "edit", lock: changeLock(), onClick: () => openSettingsForm(target, section, editable) }) : ""}
    </div>
    <dl class="settings">${listed.map(settingItem)}</dl>
  </li>`;
}

/** @param {Detail} detail */
export function settingsCard({ target, settings }) {
  if (target.kind !== "METHOD") return "";
  const sections = Map.groupBy(settings, ({ key }) => key.replace(/\.[^.]*$/, ""));
  const add = () => openGuardForm(target.name, [...sections.keys()]);
  const addLock = changeLock() || (state.guards.length > 0 ? "" : "The agent lists no guards");
  return card(
    "Settings",
    sections.size > 0
      ? html`<ul class="divided">
          ${repeat(
            sections,
            ([section]) => section,
            ([section, members]) => guardSettings(target.name, section, members),
          )}
        </ul>`
      : html`<p class="card-body faint">This method has no guard.</p>`,
    html`<div class="row push">
      ${button({ label: "Add a guard", icon: "plus", look: "compact", lock: addLock, onClick: add })}${exportButton()}
    </div>`,
  );
}
