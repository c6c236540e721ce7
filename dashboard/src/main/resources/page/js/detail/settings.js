/** The effective settings of a target, each with where it came from. */

import { set } from "../core/changes.js";
import { guardOf, guardsFor, titleOf } from "../core/guards.js";
import { html, repeat } from "../core/html.js";
import { inForce } from "../core/in-force.js";
import { isForeign } from "../core/kinds.js";
import { changeLock } from "../core/state.js";
import { card } from "../parts/card.js";
import { button, iconButton } from "../parts/controls.js";
import { leaseText } from "../parts/lease.js";
import { reported } from "../parts/toasts.js";
import { undoing } from "../switches/change-list.js";
import { exportButton } from "../switches/export.js";
import { attributeOf, openGuardForm, openSettingsForm } from "./settings-form.js";

/** @import { Detail, Mode, Setting } from "../core/model.js" */

/**
 * The live change behind a value, if it was made for this very target. One made for a pattern is
 * undone on the switch panel, where its reach is plain.
 * @param {Setting} setting
 */
const changeBehind = ({ target, key, value }) =>
  inForce("SETTING").findLast(
    (change) => change.subject === target && change.key === key && change.value === value,
  );

/**
 * @param {string} target
 * @param {string} section
 * @param {Setting[]} settings
 */
function modeChoice(target, section, settings) {
  const now = Object.fromEntries(settings.map(({ key, value }) => [attributeOf(key), value]));
  const modes = guardOf(section).modes;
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
      ${source.toLowerCase()}${source === "LIVE" ? `, ${leaseText(setting)}` : ""}${change ? iconButton("undo", `Undo ${key}`, undoing(change), changeLock()) : ""}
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
  const modes = isForeign(target) ? [] : guardOf(section).modes;
  const isMode = (/** @type {Setting} */ { key }) =>
    modes.some(({ values }) => attributeOf(key) in values);
  const editable = settings.filter((setting) => !isMode(setting) && setting.source !== "LIBRARY");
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
  const sections = Map.groupBy(settings, ({ key }) => key.replace(/\.[^.]*$/, ""));
  const add = () => openGuardForm(target.name, [...sections.keys()]);
  const addLock =
    changeLock() ||
    (guardsFor(target.name).length > 0 ? "" : "No guard works on this kind of target");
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
      : html`<p class="card-body faint">
          It has no guard. One that you add acts at once, with no change to the code.
        </p>`,
    isForeign(target.name)
      ? html`<span class="faint small">As that library has them</span>`
      : html`<div class="row push">
          ${button({ label: "Add a guard", icon: "plus", look: "compact", lock: addLock, onClick: add })}${exportButton()}
        </div>`,
  );
}
