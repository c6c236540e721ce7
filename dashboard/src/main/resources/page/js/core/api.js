/** Calls to the API, with the token as a header. Paths are relative, so a proxy may add a prefix. */

import { param } from "./route.js";
import { token } from "./token.js";

/** What the server refused, in its own words. */
class ApiError extends Error {
  /**
   * @param {number} status
   * @param {{ detail?: string, deliveries?: { instance: string, error: string | null }[] }} problem
   */
  constructor(status, { detail, deliveries = [] }) {
    const missed = deliveries.filter(({ error }) => error != null);
    const taken = deliveries.length - missed.length;
    const reasons = missed.map(({ instance, error }) => `${instance} (${error})`).join("; ");
    super(
      missed.length > 0
        ? `${taken} of ${deliveries.length} instances took the change. Missed by ${reasons}.`
        : (detail ?? `The server answered with status ${status}.`),
    );
    this.status = status;
    this.partial = taken > 0;
  }
}

/**
 * @param {unknown} failure
 * @param {number} status
 */
export const hasStatus = (failure, status) =>
  failure instanceof ApiError && failure.status === status;

/**
 * Whether a change is in force on only some of a fleet.
 * @param {unknown} failure
 */
export const missedSome = (failure) => failure instanceof ApiError && failure.partial;

/** @param {unknown} failure */
export function messageOf(failure) {
  // This is how fetch says that there was no answer.
  if (failure instanceof TypeError) return "The agent did not answer.";
  if (failure instanceof DOMException && failure.name === "TimeoutError") {
    return "The agent did not answer in time.";
  }
  return failure instanceof Error ? failure.message : String(failure);
}

/**
 * @typedef {object} Options
 * @property {Record<string, string | number | string[]>} [query]
 * @property {object} [body]
 * @property {boolean} [everywhere] on all of a fleet, whichever instances are chosen
 * @property {AbortSignal} [signal]
 */

/** @type {Promise<unknown>} */
let latestChange = Promise.resolve();

/**
 * @param {"GET" | "POST" | "DELETE"} method
 * @param {string} path below `api/`
 * @param {Options} [options]
 */
export function call(method, path, options = {}) {
  const instances = options.everywhere ? "" : param("instances");
  const query = instances ? { ...options.query, instances } : options.query;
  const request = { ...options, query };
  if (method === "GET") return send(method, path, request);
  // Changes go one at a time, each with a fresh reading of the server's clock. So one that waits
  // in the socket of a frozen agent is refused, and never undoes a later one.
  const change = latestChange.then(async () => {
    const session = await send("GET", "session", {});
    return send(method, path, request, session.headers.get("Fusebox-Time"));
  });
  latestChange = change.catch(() => {});
  return change;
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Options} options
 * @param {string | null} [sentAt]
 */
async function send(method, path, { query = {}, body, signal }, sentAt) {
  const url = new URL(`api/${path}`, location.href);
  for (const [name, value] of Object.entries(query)) {
    for (const each of [value].flat()) url.searchParams.append(name, String(each));
  }
  const headers = new Headers({ Authorization: `Bearer ${token()}` });
  if (sentAt) headers.set("Fusebox-Sent-At", sentAt);
  if (body) headers.set("Content-Type", "application/json");
  const response = await fetch(url, {
    method,
    headers,
    body: body && JSON.stringify(body),
    cache: "no-store",
    signal: signal ?? AbortSignal.timeout(30_000),
  });
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => ({})));
  return response;
}

/**
 * @param {string} path
 * @param {Options} [options]
 */
export const read = async (path, options) => (await call("GET", path, options)).json();
