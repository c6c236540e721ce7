/** Dialogs that change a target's settings live. The agent checks the values. */

import { set } from "../core/changes.js";
import { guardOf, guardsFor, titleOf } from "../core/guards.js";
import { html, keyed } from "../core/html.js";
import { shortName } from "../core/names.js";
import { openDialog } from "../parts/dialog.js";
import { choiceField, leaseFields, textField } from "../parts/fields.js";
import { tellDone } from "../parts/toasts.js";

/** @import { Attribute, Guard, Setting } from "../core/model.js" */
/** @import { Field } from "../parts/fields.js" */

/** @param {string} key */
export const attributeOf = (key) => key.slice(key.lastIndexOf(".") + 1);

/**
 * @param {Field} field
 * @param {Attribute} [attribute]
 */
function attributeField(field, attribute) {
  const { description, choices = [] } = attribute ?? {};
  const described = { ...field, hint: description };
  // A value that is none of the choices is a mistake in an annotation, and is shown as written.
  return choices.includes(field.value ?? choices[0])
    ? choiceField(
        described,
        choices.map((choice) => [choice, choice]),
      )
    : textField(described);
}

/** @param {Setting} setting */
function settingField({ key, value }) {
  const label = attributeOf(key);
  const attribute = guardOf(key).attributes.find(({ name }) => name === label);
  return attributeField({ name: key, label, value, width: "third" }, attribute);
}

/**
 * Sends only what the user altered, so the rest goes on following the annotation and the file.
 * @param {string} target
 * @param {string} section
 * @param {Setting[]} settings
 */
export function openSettingsForm(target, section, settings) {
  openDialog({
    title: `${titleOf(section)} of ${shortName(target)}`,
    action: "Apply",
    body: () =>
      html`<div class="fields">${settings.map(settingField)}</div>
        <div class="fields">${leaseFields()}</div>`,
    async onSubmit(values) {
      const altered = settings.filter(({ key, value }) => (values[key] ?? "") !== value);
      if (altered.length === 0) throw new Error("No value has been changed.");
      await set(target, Object.fromEntries(altered.map(({ key }) => [key, values[key] ?? ""])), {
        for: values.for,
        note: values.note,
      });
      tellDone(`Changed ${altered.map(({ key }) => key).join(", ")}.`);
    },
  });
}

/**
 * The attribute that a guard is usually given, and on request the others.
 * @param {Guard} guard
 */
function newGuardFields({ key, attributes: [first, ...rest] }) {
  /**
   * @param {Attribute} attribute
   * @param {Pick<Field, "name" | "width">} place
   */
  const field = (attribute, place) =>
    attributeField(
      { ...place, label: attribute.name, value: attribute.defaultValue ?? undefined },
      attribute,
    );
  return html`<div class="fields">${field(first, { name: "value" })}</div>
    <details ?hidden=${rest.length === 0}>
      <summary>More: ${rest.map(({ name }) => name).join(", ")}</summary>
      <div class="fields">
        ${rest.map((attribute) => field(attribute, { name: `${key}.${attribute.name}`, width: "half" }))}
      </div>
    </details>`;
}

/**
 * @param {string} target
 * @param {string[]} present the sections that it has
 */
export function openGuardForm(target, present) {
  const guards = guardsFor(target).toSorted((one, other) => one.title.localeCompare(other.title));
  const absent = guards.filter(({ key }) => !present.includes(key));
  const offered = absent.length > 0 ? absent : guards;
  const firstSetting = (/** @type {Guard} */ { key, attributes }) => `${key}.${attributes[0].name}`;
  const chosenIn = (/** @type {Record<string, string>} */ { key }) =>
    offered.find((guard) => firstSetting(guard) === key) ?? offered[0];
  openDialog({
    title: `Add a guard to ${shortName(target)}`,
    action: "Add guard",
    body: (values) =>
      html`<div class="fields">
          ${choiceField(
            { name: "key", label: "Guard" },
            offered.map((guard) => [firstSetting(guard), guard.title]),
          )}
        </div>
        ${
          // Each guard gets fields of its own, so what was typed for one is not sent for another.
          keyed(chosenIn(values).key, newGuardFields(chosenIn(values)))
        }
        <div class="fields">${leaseFields()}</div>`,
    async onSubmit(values) {
      const {
        key,
        attributes: [first, ...rest],
      } = chosenIn(values);
      const given = rest
        .map(({ name, defaultValue }) => [`${key}.${name}`, values[`${key}.${name}`], defaultValue])
        .filter(([, value, initial]) => value && value !== initial);
      if (values.value) given.unshift([values.key, values.value]);
      if (given.length === 0) throw new Error(`Give its ${first.name}.`);
      await set(target, Object.fromEntries(given), { for: values.for, note: values.note });
    },
  });
}
