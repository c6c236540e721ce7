/** The drill form's fields for the options of `fusebox drill`, which have the same names. */

/** @typedef {import("../parts/fields.js").Field & { kinds?: string[] }} Option */

const INJECTING = ["breaker", "fallback"];

/** @type {Option} */
export const URL_FIELD = { name: "url", label: "URL that reaches it" };
/** @type {Option} */
export const RATE = { name: "rate", label: "Rate", example: "Automatic, or such as 50/s" };
/** @type {Option} */
export const WATCH = { name: "watch", label: "Traffic from elsewhere" };
/** @type {Option} */
export const SETTINGS = {
  name: "set",
  label: "Settings for this drill",
  example: "Such as retry=false, one on each line",
};

/** @type {Option[]} */
export const OPTIONS = [
  { name: "for", label: "Length of each phase", example: "Automatic" },
  { name: "warmUp", label: "Warm-up", example: "2s" },
  { name: "timeout", label: "Give a request up after", example: "10s" },
  {
    name: "expectCalls",
    label: "Failures that should open it",
    example: "From its settings",
    kinds: ["breaker"],
  },
  {
    name: "expectRecovery",
    label: "It should recover within",
    example: "From its settings",
    kinds: INJECTING,
  },
  {
    name: "expectRate",
    label: "Rate that all instances should take",
    example: "Such as 100/s",
    kinds: ["limiter", "knee"],
  },
  {
    name: "within",
    label: "Refusals or fallbacks within",
    example: "Such as 200ms",
    kinds: ["limiter", "fallback"],
  },
  { name: "dependency", label: "Dependency to break", example: "Automatic", kinds: INJECTING },
  { name: "error", label: "Exception to inject", example: "Automatic", kinds: INJECTING },
  { name: "status", label: "Status to inject", example: "None", kinds: INJECTING },
  { name: "statusBody", label: "Body of that status", kinds: INJECTING },
  {
    name: "refusedStatus",
    label: "Status of a refusal",
    example: "429 or 503",
    kinds: ["limiter"],
  },
  { name: "fallbackBody", label: "Text in a fallback's answer", kinds: ["limiter", "fallback"] },
  { name: "p99", label: "Target for p99", example: "Automatic", kinds: ["knee", "overload"] },
  { name: "capacity", label: "Calls that it can serve at once", example: "6", kinds: ["overload"] },
  { name: "delay", label: "Length of each call", example: "100ms", kinds: ["overload"] },
  { name: "errors", label: "Target for errors", example: "1%", kinds: ["knee"] },
  { name: "maxRate", label: "Highest rate to try", example: "10000/s", kinds: ["knee"] },
];

/** Each field's label, by the flag that it stands for. */
const LABELS = new Map(
  [URL_FIELD, RATE, WATCH, SETTINGS, ...OPTIONS].map(({ name, label }) => [
    `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`,
    label,
  ]),
);

/**
 * A drill words its errors and advice for the command line. This names the form's fields in place
 * of the flags, but leaves a whole command as it must be typed.
 * @param {string} text
 */
export const inFormWords = (text) =>
  text.replace(/fusebox [a-z]+ \S+ \S+ --for \w+|(?<![\w/-])--[a-z][a-z\d-]*/g, (found) =>
    LABELS.has(found) ? `“${LABELS.get(found)}”` : found,
  );
