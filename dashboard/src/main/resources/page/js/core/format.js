/** Numbers and times as people read them. */

const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const ONE_DECIMAL = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat("en");
const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

/** What stands where there is no data, which is not the same as zero. */
export const NO_DATA = "–";

/** @param {number} value */
export const count = (value) => WHOLE.format(value);

/**
 * @param {number} value
 * @param {string} one
 * @param {string} [many]
 */
export const plural = (value, one, many = `${one}s`) =>
  `${count(value)} ${value === 1 ? one : many}`;

/** @param {number | null | undefined} perSecond */
export function rate(perSecond) {
  if (perSecond == null) return NO_DATA;
  return (perSecond < 100 ? ONE_DECIMAL : COMPACT).format(perSecond);
}

/** @param {number | null | undefined} millis */
export function latency(millis) {
  if (millis == null) return NO_DATA;
  if (millis === 0) return "0";
  if (millis < 0.9995) return `${THREE_DIGITS.format(millis * 1000)} µs`;
  if (millis < 999.5) return `${THREE_DIGITS.format(millis)} ms`;
  return `${THREE_DIGITS.format(millis / 1000)} s`;
}

/**
 * Never rounds a few to 0% or nearly all to 100%.
 * @param {number} part
 * @param {number} whole
 */
export function share(part, whole) {
  if (whole === 0) return NO_DATA;
  const percent = (100 * part) / whole;
  if (part > 0 && percent < 1) return "<1%";
  if (part < whole && percent > 99) return ">99%";
  return `${Math.round(percent)}%`;
}

/** @param {number} millis */
export function span(millis) {
  const seconds = Math.max(0, Math.ceil(millis / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes === 0) return `${seconds} s`;
  if (hours === 0) return `${minutes} min ${seconds % 60} s`;
  return hours < 48 ? `${hours} h ${minutes % 60} min` : `${Math.floor(hours / 24)} days`;
}

/** @param {number} epochMillis */
export const clock = (epochMillis) => CLOCK.format(epochMillis);

/**
 * Turns `timedOut` or `HALF_OPEN` into "Timed out" or "Half open".
 * @param {string} identifier
 */
export function words(identifier) {
  const text = identifier
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll("_", " ")
    .toLowerCase();
  return text.charAt(0).toUpperCase() + text.slice(1);
}
