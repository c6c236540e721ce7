/** The views. All but the overview load after the first figures, so that those come sooner. */

import { shortName } from "../core/names.js";
import { redraw } from "../core/redraw.js";
import { param } from "../core/route.js";
import { state } from "../core/state.js";
import { overview } from "../overview/overview.js";
import { empty } from "../parts/notice.js";

/** @typedef {{ id: string, label: string, draw: () => unknown }} View */

/** @type {typeof import("./later-views.js") | null} */
let later = null;
let requested = false;
let broken = false;

/** They load before they are wanted, since the agent may be gone by then. */
export function loadViews() {
  if (requested) return;
  requested = true;
  import("./later-views.js")
    .then(
      (loaded) => (later = loaded),
      () => (broken = true),
    )
    .then(redraw);
}

const notLoaded = () => (broken ? empty("plug", "This view did not load", "Reload the page.") : "");

/** @returns {View[]} */
export const views = () => [
  { id: "", label: "Overview", draw: overview },
  { id: "wiring", label: "Wiring", draw: later?.wiring ?? notLoaded },
  { id: "switches", label: "Switches", draw: later?.switchPanel ?? notLoaded },
  { id: "audit", label: "Audit", draw: later?.audits ?? notLoaded },
  { id: "drills", label: "Drills", draw: later?.drills ?? notLoaded },
  { id: "activity", label: "Activity", draw: later?.activity ?? notLoaded },
  ...(state.session.fleet
    ? [{ id: "instances", label: "Instances", draw: later?.instances ?? notLoaded }]
    : []),
];

/** @returns {View} */
export function currentView() {
  const target = param("target");
  if (!target) return views().find(({ id }) => id === param("view")) ?? views()[0];
  return {
    id: `target ${target}`,
    label: shortName(target),
    draw: () => later?.detail(target) ?? notLoaded(),
  };
}
