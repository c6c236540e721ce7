/** The live connection: one stream of frames, opened again whenever it breaks or falls silent. */

import { call, hasStatus, messageOf, read } from "./api.js";
import { learnGuards } from "./guards.js";
import { redraw } from "./redraw.js";
import { amend, chosenInstances, param } from "./route.js";
import { STALE_MILLIS, state, takeChanges } from "./state.js";
import { sample, takeRow, takeTarget } from "./targets.js";
import { offerToken, token } from "./token.js";

/** @import { Frame, Target } from "./model.js" */
/** @import { Summary } from "./targets.js" */

const REFUSED = "That token was refused.";
export const MOST_EVENTS = 2000;
const RETRY_MILLIS = 1500;
/** A frame this late means that the connection is dead, though nothing has closed it. */
const SILENT_MILLIS = 15_000;

/** Fires `frame` after each frame, for the views that read more than the stream carries. */
export const frames = new EventTarget();

/** @type {Map<string, Summary>} over all instances */
const streamed = new Map();
/** The stream covers a whole fleet, so the figures of some of it are read beside it. */
let chosen = { instances: "", summaries: streamed, reading: false };
let connection = new AbortController();

/**
 * @param {import("./state.js").Connection} next
 * @param {string} [trouble]
 */
function setConnection(next, trouble = "") {
  state.connection = next;
  state.trouble = trouble;
  redraw();
}

/** Shows the figures of the instances that the link names. */
export async function followChoice() {
  const members = state.status?.members.map(({ id }) => id);
  const present = chosenInstances().filter((id) => members?.includes(id) ?? true);
  // An empty choice means all, and a fault that was meant for one must not reach the rest.
  const widens = present.length === 0 && state.session.fleet;
  if (present.length < chosenInstances().length && !widens) amend({ instances: present.join(",") });
  const instances = param("instances");
  if (instances !== chosen.instances) {
    chosen = { instances, summaries: instances ? new Map() : streamed, reading: false };
  }
  const choice = chosen;
  state.targets = choice.summaries;
  if (!instances || choice.reading) return;
  choice.reading = true;
  try {
    takeAll(choice.summaries, await read("targets"), state.now);
  } catch {
    // The chosen instances do not answer. The fleet's notice says so, and old figures would mislead.
    choice.summaries.clear();
  }
  choice.reading = false;
  redraw();
}

/**
 * @param {Map<string, Summary>} summaries
 * @param {Target[]} targets all that there are
 * @param {number} now
 */
function takeAll(summaries, targets, now) {
  const names = new Set(targets.map(({ name }) => name));
  for (const name of summaries.keys()) {
    if (!names.has(name)) summaries.delete(name);
  }
  for (const target of targets) takeTarget(summaries, target, now);
  sample(summaries, now);
}

/** @param {Frame} frame */
function take(frame) {
  if (frame.error) {
    setConnection("stale", frame.error);
    return;
  }
  const { now, status, commands, switches, testers, breakers, insights, drills } = frame;
  if (frame.full) {
    streamed.clear();
    state.events = [];
  }
  for (const name of frame.removed) streamed.delete(name);
  for (const target of frame.targets) takeTarget(streamed, target, now);
  for (const row of frame.rows) takeRow(streamed, row);
  sample(streamed, now);
  state.events = [...state.events, ...frame.events].slice(-MOST_EVENTS);
  Object.assign(state, { now, status, commands, testers, breakers, insights, drills });
  state.features = switches.features;
  state.heardAt = Date.now();
  takeChanges(frame.changes);
  setConnection("live");
  followChoice();
  frames.dispatchEvent(new Event("frame"));
}

/**
 * @param {Response} response
 * @returns {AsyncGenerator<Frame>}
 */
async function* framesOf(response) {
  const reader = /** @type {NonNullable<Response["body"]>} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

/** @param {AbortSignal} replaced */
async function listen(replaced) {
  const silence = new AbortController();
  const signal = AbortSignal.any([replaced, silence.signal]);
  /** @type {number[]} */
  let alarms = [];
  const expectFrameIn = (/** @type {number} */ millis) => {
    alarms.forEach(clearTimeout);
    alarms = [
      setTimeout(
        () =>
          ["live", "connecting"].includes(state.connection) &&
          setConnection("stale", "The agent is slow to answer."),
        millis + STALE_MILLIS,
      ),
      setTimeout(
        () => silence.abort(new Error("The agent stopped answering.")),
        millis + SILENT_MILLIS,
      ),
    ];
  };
  try {
    expectFrameIn(0);
    const options = { signal, everywhere: true };
    const [session, response] = await Promise.all([
      read("session", options),
      call("GET", "stream", options),
      learnGuards(signal),
    ]);
    state.session = session;
    offerToken();
    for await (const frame of framesOf(response)) {
      expectFrameIn(frame.intervalMillis);
      if (state.guards.length === 0 && !frame.error) await learnGuards(signal);
      take(frame);
    }
    throw new Error("The agent closed the connection.");
  } finally {
    alarms.forEach(clearTimeout);
    silence.abort();
  }
}

/**
 * Opens the stream, in place of any that is open. A hidden tab keeps none: it would cost the
 * application time, and a browser allows only six connections to a host.
 */
export async function connect() {
  connection.abort();
  connection = new AbortController();
  const replaced = connection.signal;
  if (!token()) return setConnection("locked");
  // Such text cannot even be sent in a header.
  if (/[^ -~]/.test(token() ?? "")) return setConnection("locked", REFUSED);
  if (state.connection !== "lost") setConnection("connecting");
  while (!replaced.aborted && !document.hidden) {
    try {
      await listen(replaced);
    } catch (failure) {
      if (replaced.aborted) return;
      if (hasStatus(failure, 401)) return setConnection("locked", REFUSED);
      setConnection("lost", messageOf(failure));
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLIS));
  }
}
