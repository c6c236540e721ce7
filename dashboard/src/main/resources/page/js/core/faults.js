/** Faults in words, and the usual ones. */

import { kindOf } from "./kinds.js";

/** @import { Fault, FaultSpec, Kind } from "./model.js" */

/** @type {Kind[]} */
const CONNECTED = ["HTTP", "JDBC", "REDIS", "GRPC", "KAFKA", "TCP"];

/**
 * The kinds of fault, under the fields that ask for them. One with `words` is a plain flag.
 * @type {{ id: string, label: string, words?: string, kinds?: Kind[], excludes?: string[] }[]}
 */
export const EFFECTS = [
  { id: "error", label: "Throw an exception" },
  { id: "delay", label: "Only delay" },
  { id: "capacity", label: "Serve a few at once, and queue the rest" },
  { id: "hang", label: "Hang until the fault ends", words: "hang", excludes: ["delay"] },
  { id: "status", label: "Answer with a status", kinds: ["ROUTE", "HTTP", "GRPC"] },
  { id: "return", label: "Return a value", kinds: ["METHOD"] },
  { id: "reset", label: "Reset the connection", words: "reset the connection", kinds: CONNECTED },
  { id: "truncate", label: "Cut the body off halfway", words: "cut the body off", kinds: ["HTTP"] },
  { id: "drip", label: "Drip the body", kinds: ["HTTP"] },
  { id: "twice", label: "Deliver the record twice", words: "deliver twice", kinds: ["KAFKA"] },
  {
    id: "down",
    label: "Down, as if it were stopped",
    words: "down",
    kinds: CONNECTED,
    excludes: ["delay", "percent"],
  },
];

/** @typedef {{ label: string, effect: Omit<FaultSpec, "target">, kinds?: Kind[] }} Preset */

/** @type {Preset[]} */
const PRESETS = [
  { label: "503", effect: { status: 503 }, kinds: ["ROUTE", "HTTP"] },
  { label: "Unavailable", effect: { status: 14 }, kinds: ["GRPC"] },
  { label: "Reset", effect: { reset: true }, kinds: CONNECTED },
  { label: "Down", effect: { down: true }, kinds: CONNECTED },
  { label: "Twice", effect: { twice: true }, kinds: ["KAFKA"] },
  { label: "Fail", effect: { error: true } },
  { label: "Fail 30%", effect: { error: true, percent: 30 } },
  { label: "+300 ms", effect: { delay: "300ms", jitter: "50ms" } },
  { label: "+3 s", effect: { delay: "3s" } },
  { label: "Hang", effect: { hang: true } },
];

/** @param {string} target */
export const presetsFor = (target) =>
  PRESETS.filter(({ kinds }) => kinds?.includes(kindOf(target)) ?? true);

/**
 * @param {Fault} fault
 * @param {string} target
 */
export const covers = (fault, target) => fault.target === target || fault.matched.includes(target);

/**
 * What a fault does, such as "Delay 300ms ± 50ms, status 503, 30% of calls".
 * @param {Omit<FaultSpec, "target">} fault
 */
export function describe(fault) {
  const text = [
    fault.delay && `delay ${fault.delay}${fault.jitter ? ` ± ${fault.jitter}` : ""}`,
    fault.capacity && `${fault.capacity} at once`,
    fault.error && (fault.error === true ? "fail" : `throw ${fault.error}`),
    fault.drip && `drip the body over ${fault.drip}`,
    fault.status && `status ${fault.status}`,
    fault.return && `return ${fault.return}`,
    ...EFFECTS.map(({ id, words }) => Reflect.get(fault, id) && words),
    (fault.percent ?? 100) !== 100 && `${fault.percent}% of calls`,
    fault.first && `the first ${fault.first}`,
    fault.nth && `call number ${fault.nth}`,
    ...[fault.method, fault.path, fault.verb, fault.command].map(
      (match) => match && `only ${match}`,
    ),
  ]
    .filter(Boolean)
    .join(", ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}
