/** The form for any fault. It offers only what fits the target; the agent checks the values. */

import { addFault } from "../core/changes.js";
import { EFFECTS } from "../core/faults.js";
import { html } from "../core/html.js";
import { kindOf, shortName } from "../core/names.js";
import { ownHeader } from "../core/scope.js";
import { state } from "../core/state.js";
import { openDialog } from "../parts/dialog.js";
import { choiceField, linesField, textField } from "../parts/fields.js";
import { tellDone } from "../parts/toasts.js";

/** @import { Kind } from "../core/model.js" */

/** @type {Partial<Record<Kind, import("../parts/fields.js").Field[]>>} */
const MATCHERS = {
  HTTP: [
    { name: "method", label: "HTTP method", width: "half", example: "Any" },
    { name: "path", label: "Path", width: "half", example: "Any, or such as /users/42*" },
  ],
  JDBC: [
    { name: "verb", label: "SQL verb", example: "Any statement, or such as INSERT or CONNECT" },
  ],
  REDIS: [{ name: "command", label: "Redis command", example: "Any, or such as GET" }],
};

/**
 * Whether an effect can go with a field.
 * @param {string} effect
 * @param {string} field
 */
const takes = (effect, field) =>
  !EFFECTS.find(({ id }) => id === effect)?.excludes?.includes(field);

/**
 * @param {string} effect
 * @param {Kind} kind
 */
function effectFields(effect, kind) {
  return [
    effect === "error"
      ? textField({
          name: "error",
          label: "Exception class",
          example: "The target's natural error",
          hint: "Any Throwable, the application's own included",
        })
      : "",
    effect === "status"
      ? [
          textField({
            name: "status",
            label: "Status",
            width: "third",
            required: true,
            example: kind === "GRPC" ? "UNAVAILABLE" : "503",
          }),
          linesField({ name: "body", label: "Body" }),
        ]
      : "",
    !takes(effect, "delay")
      ? ""
      : [
          textField({
            name: "delay",
            label: "Delay",
            width: "half",
            example: "Such as 300ms",
            required: effect === "delay",
          }),
          textField({ name: "jitter", label: "Jitter", width: "half", example: "None" }),
        ],
  ];
}

/** @param {Kind} kind */
function whichCalls(kind) {
  return html`<fieldset>
    <legend>Which calls</legend>
    <div class="fields">
      ${textField({ name: "percent", label: "Per cent of calls", width: "half", example: "100" })}
      ${textField({ name: "seed", label: "Random seed", width: "half", example: "None" })}
      ${textField({ name: "first", label: "Only the first", width: "half", example: "No limit" })}
      ${textField({ name: "nth", label: "Only call number", width: "half", example: "Any" })}
      ${(MATCHERS[kind] ?? []).map(textField)}
      ${textField({ name: "whenHeader", label: "Only for requests that arrive with this header", value: ownHeader(), example: "Any request, or such as X-Tester=run-42" })}
    </div>
  </fieldset>`;
}

/** @param {Record<string, string>} values */
async function submit({ effect, ...spec }) {
  const isFlag = effect === "error" || EFFECTS.some(({ id, words }) => id === effect && words);
  const ending = isFlag ? { [effect]: true } : {};
  await addFault({ ...ending, ...spec });
  tellDone(`The fault on ${shortName(spec.target)} is in force.`);
}

/** @param {string} [target] */
export function openFaultForm(target = "") {
  const known = html`<datalist id="known-targets">
    ${[...state.targets.keys()].map((name) => html`<option value=${name}></option>`)}
  </datalist>`;
  openDialog({
    title: "Add a fault",
    action: "Add fault",
    onSubmit: submit,
    body(values) {
      const pattern = values.target ?? target;
      const kind = kindOf(pattern);
      const fits = (/** @type {Kind[]} */ kinds) => kinds.includes(kind) || pattern.startsWith("*");
      const effects = EFFECTS.filter(({ kinds }) => !kinds || fits(kinds));
      const effect = effects.find(({ id }) => id === values.effect)?.id ?? "error";
      return html`<div class="fields">
          ${textField({ name: "target", label: "Target", value: target, required: true, list: "known-targets", example: "com.acme.Orders#find, or http:points.internal:8080/*" })}
          ${known}
          ${choiceField(
            { name: "effect", label: "Effect" },
            effects.map(({ id, label }) => [id, label]),
          )}
          ${effectFields(effect, kind)}
          ${textField({ name: "for", label: "For", width: "half", value: "5m" })}
          ${textField({ name: "note", label: "Note", width: "half", example: "Who and why" })}
        </div>
        ${takes(effect, "percent") ? whichCalls(kind) : html`<p class="faint">This hits every call, whoever makes it.</p>`}`;
    },
  });
}
