import { plural } from "../core/format.js";
import { html } from "../core/html.js";
import { chosenInstances, linkTo } from "../core/route.js";
import { state } from "../core/state.js";
import { notice } from "../parts/notice.js";

/** Says when the figures or the changes do not cover the whole fleet. */
export function fleetNotice() {
  const members = state.status?.members ?? [];
  const silent = members.filter(({ error }) => error).length;
  const behind = members.filter(({ missed }) => missed.length > 0).length;
  const troubles = [
    silent > 0 && `No answer from ${silent} of ${plural(members.length, "instance")}.`,
    behind > 0 && `${plural(behind, "instance")} missed a change.`,
  ].filter(Boolean);
  const chosen = chosenInstances();
  return [
    troubles.length > 0
      ? notice(
          "warn",
          "server",
          html`<strong>${troubles.join(" ")}</strong>
            <a href=${linkTo({ view: "instances" })}>See which</a>`,
        )
      : "",
    chosen.length > 0
      ? notice(
          "info",
          "server",
          html`<strong>Figures and changes cover only ${chosen.join(", ")}.</strong> Stop all still
            reaches every instance.`,
        )
      : "",
  ];
}
