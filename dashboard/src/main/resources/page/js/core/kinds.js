/** What the page knows of each kind of target. */

/** @import { Kind } from "./model.js" */

/**
 * @typedef {object} KindLook
 * @property {"route" | "method" | "foreign" | "dependency"} role another library's guards are
 *   foreign: they can be read, and never changed or broken
 * @property {import("../parts/icon.js").IconName} icon
 * @property {string} sent what to call the attempts that nothing refused or replaced
 */

/** @param {KindLook["icon"]} icon */
const dependency = (icon) =>
  /** @type {const} */ ({ role: "dependency", icon, sent: "really sent" });
const FOREIGN = /** @type {const} */ ({ role: "foreign", icon: "shield", sent: "permitted" });

/** @type {Record<Kind, KindLook>} */
const KINDS = {
  ROUTE: { role: "route", icon: "arrow", sent: "handled" },
  METHOD: { role: "method", icon: "method", sent: "body ran" },
  RESILIENCE4J: FOREIGN,
  SENTINEL: FOREIGN,
  HTTP: dependency("globe"),
  JDBC: dependency("database"),
  REDIS: dependency("layers"),
  GRPC: dependency("server"),
  KAFKA: dependency("pulse"),
  TCP: dependency("plug"),
};

/**
 * @param {string} name a target's name, or a pattern
 * @returns {Kind}
 */
export function kindOf(name) {
  const prefix = /^(\w+):/.exec(name.trim())?.[1].toUpperCase() ?? "";
  return Object.hasOwn(KINDS, prefix) ? /** @type {Kind} */ (prefix) : "METHOD";
}

/** @param {string} name */
export const lookOf = (name) => KINDS[kindOf(name)];

/** @param {string} name */
export const roleOf = (name) => lookOf(name).role;

/** @param {string} name */
export const isForeign = (name) => roleOf(name) === "foreign";

/**
 * Whether a target's wires show what handling its records calls. Who sends to it waits for none of
 * that.
 * @param {string} name
 */
export const handlesRecords = (name) => kindOf(name) === "KAFKA";
