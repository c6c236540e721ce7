import { plural } from "../core/format.js";
import { html } from "../core/html.js";
import { chosenInstances, linkTo } from "../core/route.js";
import { state } from "../core/state.js";
import { button } from "../parts/controls.js";
import { notice } from "../parts/notice.js";
import { choose } from "./instance-picker.js";

/** Says when the figures or the changes do not cover the whole fleet. */
export function fleetNotice() {
  const members = state.status?.members ?? [];
  const silent = members.filter(({ error }) => error).length;
  const behind = members.filter(({ missed }) => missed.length > 0).length;
  const troubles = [
    silent > 0 && `No answer from ${silent} of ${plural(members.length, "instance")}.`,
    behind > 0 &&
      `${plural(behind, "instance differs", "instances differ")} from what was asked for.`,
  ].filter(Boolean);
  return [
    troubles.length > 0
      ? notice(
          "warn",
          "server",
          html`<strong>${troubles.join(" ")}</strong>
            <a href=${linkTo({ view: "instances" })}>See which</a>`,
        )
      : "",
    choiceNotice(members),
  ];
}

/** @param {import("../core/model.js").Member[]} members */
function choiceNotice(members) {
  const chosen = chosenInstances();
  if (chosen.length === 0) return "";
  const names = chosen.join(", ");
  const back = button({ label: "Back to all", look: "compact", onClick: () => choose([]) });
  return members.some(({ id }) => chosen.includes(id))
    ? notice(
        "info",
        "server",
        html`<strong>Figures and changes cover only ${names}.</strong> Stop all still reaches every
          instance.`,
        back,
      )
    : notice(
        "warn",
        "server",
        html`<strong>${names} left the fleet.</strong> Until you choose again, only Stop all reaches
          the others.`,
        back,
      );
}
