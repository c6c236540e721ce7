/** Dialogs that change a target's settings live. The agent checks the values. */

import { set } from "../core/changes.js";
import { html } from "../core/html.js";
import { shortName } from "../core/names.js";
import { openDialog } from "../parts/dialog.js";
import { choiceField, leaseFields, textField } from "../parts/fields.js";
import { tellDone } from "../parts/toasts.js";

/** @import { Setting } from "../core/model.js" */

const YES_OR_NO = ["true", "false"];

/** @type {Record<string, string[]>} */
const CHOICES = {
  algorithm: ["TOKEN_BUCKET", "SLIDING_WINDOW", "FIXED_WINDOW", "LEAKY_BUCKET"],
  isolation: ["SEMAPHORE", "THREAD_POOL"],
  enabled: YES_OR_NO,
  observeOnly: YES_OR_NO,
  sameForAll: YES_OR_NO,
  shared: YES_OR_NO,
};

/** The guards that can be added, each with the one attribute that it needs. */
const STARTERS = [
  { key: "rateLimited.value", guard: "Rate limit", label: "Rate", example: "100/s" },
  {
    key: "circuitBreaker.failureRate",
    guard: "Circuit breaker",
    label: "Opens at this per cent of failures",
    example: "50",
  },
  { key: "timeout.value", guard: "Timeout", label: "Timeout", example: "500ms" },
  { key: "retry.attempts", guard: "Retry", label: "Attempts, the first included", example: "3" },
  { key: "bulkhead.value", guard: "Bulkhead", label: "Calls at once", example: "20" },
  {
    key: "switchable.value",
    guard: "Feature switch",
    label: "Feature's name",
    example: "recommendations",
  },
];

/** @param {string} key */
export const attributeOf = (key) => key.slice(key.lastIndexOf(".") + 1);

/** @param {Setting} setting */
function settingField({ key, value }) {
  const field = /** @type {const} */ ({
    name: key,
    label: attributeOf(key),
    value,
    width: "third",
  });
  const choices = CHOICES[field.label];
  return choices?.includes(value)
    ? choiceField(
        field,
        choices.map((choice) => [choice, choice]),
      )
    : textField(field);
}

/**
 * Sends only what the user altered, so the rest goes on following the annotation and the file.
 * @param {string} target
 * @param {string} guard its name for people
 * @param {Setting[]} settings
 */
export function openSettingsForm(target, guard, settings) {
  openDialog({
    title: `${guard} of ${shortName(target)}`,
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
 * @param {string} target
 * @param {string[]} present the sections that it has
 */
export function openGuardForm(target, present) {
  const absent = STARTERS.filter(({ key }) => !present.includes(key.split(".")[0]));
  const starters = absent.length > 0 ? absent : STARTERS;
  openDialog({
    title: `Add a guard to ${shortName(target)}`,
    action: "Add guard",
    body(values) {
      const { label, example } = starters.find(({ key }) => key === values.key) ?? starters[0];
      return html`<div class="fields">
        ${choiceField(
          { name: "key", label: "Guard", width: "half" },
          starters.map(({ key, guard }) => [key, guard]),
        )}
        ${textField({ name: "value", label, example: `Such as ${example}`, width: "half", required: true })}
        ${leaseFields()}
      </div>`;
    },
    onSubmit: ({ key, value, ...terms }) => set(target, { [key]: value }, terms),
  });
}
