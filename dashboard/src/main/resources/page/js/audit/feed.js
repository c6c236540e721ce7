/** The audits that the server keeps. They are large, so they are read only while they are shown. */

import { messageOf, read } from "../core/api.js";
import { redraw } from "../core/redraw.js";

/**
 * @typedef {{ fault: string, call: string, status: number, degraded: boolean, millis: number }} Trial
 * @typedef {{ name: string, calls: number, role: "REQUIRED" | "OPTIONAL" | "BACKGROUND" | "UNKNOWN", trials: Trial[] }} Cell
 * @typedef {{ name: string, problem: string | null, dependencies: Cell[], notJudged: string[] }} Request
 * @typedef {{ id: string, request: string, dependency: string, seen: string, lines: string[], reproduce: string, fix: string, timeout: string | null }} Finding
 * @typedef {{ verdict: "RUNNING" | "NO_FINDINGS" | "FINDINGS" | "COULD_NOT_RUN", conclusion: string, findings: Finding[], requests: Request[] }} Result
 * @typedef {{ id: string, startedAt: number, running: boolean, cancelled: boolean, progress: string[], result: Result, breakdown: string | null }} Audit
 */

const RUNNING_MILLIS = 700;
const IDLE_MILLIS = 3000;

/** @type {{ audits: Audit[] | null, trouble: string }} */
export const feed = { audits: null, trouble: "" };

export const isRunning = () => feed.audits?.some(({ running }) => running) ?? false;

let latestRead = 0;
let waiting = false;

export async function refresh() {
  const number = ++latestRead;
  const next = await read("audits", { everywhere: true }).then(
    (audits) => ({ audits, trouble: "" }),
    (failure) => ({ trouble: messageOf(failure) }),
  );
  if (number === latestRead) Object.assign(feed, next);
  redraw();
}

/** The view calls this each time that it is drawn, so the reading stops when the view is left. */
export async function keepFresh() {
  if (waiting) return;
  waiting = true;
  await refresh();
  setTimeout(
    () => {
      waiting = false;
      redraw();
    },
    isRunning() ? RUNNING_MILLIS : IDLE_MILLIS,
  );
}
