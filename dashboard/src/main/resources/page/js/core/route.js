/** Where the user is. All of it is in the URL's fragment, so any view can be shared as a link. */

import { redraw } from "./redraw.js";

/** @typedef {Record<string, string | null>} Params */

const current = () => new URLSearchParams(location.hash.slice(1));

/**
 * One parameter, or "" if it is absent.
 * @param {string} name
 */
export const param = (name) => current().get(name) ?? "";

/** @param {Params} params */
function fragment(params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    if (value) query.set(name, value);
  }
  return `#${query}`;
}

/**
 * A link to another view of the same instances.
 * @param {Params} params
 */
export const linkTo = (params) => fragment({ ...params, instances: param("instances") });

/** @param {string} name */
export const targetLink = (name) => linkTo({ target: name });

/**
 * Changes parameters of this view, with no new entry in the browser's history.
 * @param {Params} changes
 */
export function amend(changes) {
  history.replaceState(null, "", fragment({ ...Object.fromEntries(current()), ...changes }));
  redraw();
}

/** The members of a fleet that the user has chosen; none means all. */
export const chosenInstances = () => param("instances").split(",").filter(Boolean);
