/** The form for any fault. It offers only what fits the target; the agent checks the values. */

import { addFault } from "../core/changes.js";
import { EFFECTS } from "../core/faults.js";
import { html, repeat } from "../core/html.js";
import { isForeign, kindOf } from "../core/kinds.js";
import { shortName } from "../core/names.js";
import { ownHeader } from "../core/scope.js";
import { state } from "../core/state.js";
import { openDialog } from "../parts/dialog.js";
import { choiceField, linesField, textField } from "../parts/fields.js";
import { tellDone } from "../parts/toasts.js";

/** @import { Kind } from "../core/model.js" */

/** @type {(import("../parts/fields.js").Field & { kinds: Kind[] })[]} */
const MATCHERS = [
  { name: "method", label: "HTTP method", width: "half", example: "Any", kinds: ["ROUTE", "HTTP"] },
  {
    name: "path",
    label: "Path",
    width: "half",
    example: "Any, or such as /users/42*",
    kinds: ["ROUTE", "HTTP"],
  },
  {
    name: "verb",
    label: "SQL verb",
    example: "Any statement, or such as INSERT or CONNECT",
    kinds: ["JDBC"],
  },
  {
    name: "command",
    label: "Command",
    example: "Any, or such as GET; for Kafka send, poll or commit",
    kinds: ["REDIS", "KAFKA"],
  },
];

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
    effect === "drip"
      ? textField({
          name: "drip",
          label: "The body takes",
          required: true,
          example: "Such as 3s",
          hint: "The reply starts at once, so a read timeout does not fire",
        })
      : "",
    effect === "return"
      ? textField({
          name: "return",
          label: "Value",
          required: true,
          example: "null, empty or a literal such as 42",
        })
      : "",
    effect === "capacity"
      ? textField({
          name: "capacity",
          label: "Calls at once",
          required: true,
          example: "Such as 4",
          hint: "Each takes the delay once its turn has come, so latency grows with load",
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
            required: effect === "delay" || effect === "capacity",
          }),
          textField({ name: "jitter", label: "Jitter", width: "half", example: "None" }),
        ],
  ];
}

/** @param {typeof MATCHERS} matchers */
function whichCalls(matchers) {
  return html`<fieldset>
    <legend>Which calls</legend>
    <div class="fields">
      ${textField({ name: "percent", label: "Per cent of calls", width: "half", example: "100" })}
      ${textField({ name: "seed", label: "Random seed", width: "half", example: "None" })}
      ${textField({ name: "first", label: "Only the first", width: "half", example: "No limit" })}
      ${textField({ name: "nth", label: "Only call number", width: "half", example: "Any" })}
      ${repeat(matchers, ({ name }) => name, textField)}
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
    ${[...state.targets.keys()].filter((name) => !isForeign(name)).map((name) => html`<option value=${name}></option>`)}
  </datalist>`;
  openDialog({
    title: "Add a fault",
    action: "Add fault",
    onSubmit: submit,
    body(values) {
      const pattern = values.target ?? target;
      const kind = kindOf(pattern);
      const fits = (/** @type {Kind[]} */ kinds) => kinds.includes(kind) || pattern.startsWith("*");
      // What has been chosen or typed stays, since the target may be halfway through being retyped.
      const effects = EFFECTS.filter(
        ({ id, kinds }) => !kinds || fits(kinds) || id === values.effect,
      );
      const matchers = MATCHERS.filter(({ name, kinds }) => kinds.includes(kind) || name in values);
      const effect = effects.find(({ id }) => id === values.effect)?.id ?? "error";
      return html`<div class="fields">
          ${textField({ name: "target", label: "Target", value: target, required: true, list: "known-targets", example: "route:GET /orders, Orders#find or http:points.internal:8080/*" })}
          ${known}
          ${choiceField(
            { name: "effect", label: "Effect" },
            effects.map(({ id, label }) => [id, label]),
          )}
          ${effectFields(effect, kind)}
          ${textField({ name: "for", label: "For", width: "half", value: "5m" })}
          ${textField({ name: "note", label: "Note", width: "half", example: "Who and why" })}
        </div>
        ${takes(effect, "percent") ? whichCalls(matchers) : html`<p class="faint">This hits every call, whoever makes it.</p>`}`;
    },
  });
}
