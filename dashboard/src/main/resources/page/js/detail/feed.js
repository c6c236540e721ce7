/** Keeps one target's detail up to date while its view is open. Only new steps are read. */

import { hasStatus, messageOf, read } from "../core/api.js";
import { redraw } from "../core/redraw.js";
import { param } from "../core/route.js";
import { state } from "../core/state.js";
import { frames } from "../core/stream.js";
import { pathsFrom } from "../core/wires.js";
import { ownTester } from "../switches/testers.js";

/** @import { Detail, LogEvent, Step } from "../core/model.js" */

/** A step can arrive late, above all from a fleet, so the last few seconds are read again. */
const OVERLAP_MILLIS = 4000;
/** Their names go into the query, whose length is limited. */
const MOST_REACHED = 20;
const KEPT_MILLIS = { fine: 31_000, seconds: 601_000 };

/** @typedef {{ key: string, name: string, detail: Detail | null, missing: boolean, error: string, reading: boolean }} Feed */

/** @type {Feed | null} */
let current = null;

/**
 * @param {Detail | null} old
 * @param {Detail} fresh
 * @param {"fine" | "seconds"} size
 * @param {number} after
 * @returns {Step[]}
 */
function joined(old, fresh, size, after) {
  const kept =
    old?.[size].filter(({ time }) => time <= after && time > fresh.now - KEPT_MILLIS[size]) ?? [];
  return [...kept, ...fresh[size]];
}

/** @param {Feed} feed */
async function refresh(feed) {
  if (feed.reading) return;
  feed.reading = true;
  const old = feed.detail;
  const after = old ? old.now - OVERLAP_MILLIS : 0;
  try {
    const reaches = [...pathsFrom(feed.name).keys()].slice(0, MOST_REACHED);
    const tester = ownTester()?.header;
    /** @type {[Detail, LogEvent[]]} */
    const [fresh, ownEvents] = await Promise.all([
      read("detail", { query: { target: feed.name, after, reaches } }),
      // The tester may have recovered and gone since the last frame.
      tester ? read("events", { query: { tester } }).catch(() => []) : [],
    ]);
    const detail = {
      ...fresh,
      ownEvents,
      fine: joined(old, fresh, "fine", after),
      seconds: joined(old, fresh, "seconds", after),
    };
    Object.assign(feed, { detail, missing: false, error: "" });
  } catch (failure) {
    Object.assign(feed, { missing: hasStatus(failure, 404), error: messageOf(failure) });
  }
  feed.reading = false;
  redraw();
}

/** @param {string} name */
export function feedOf(name) {
  const key = JSON.stringify([name, param("instances"), state.status?.startedAt]);
  if (current?.key !== key) {
    current = { key, name, detail: null, missing: false, error: "", reading: false };
    refresh(current);
  }
  return current;
}

frames.addEventListener("frame", () => {
  if (current?.name === param("target")) refresh(current);
  else current = null;
});
