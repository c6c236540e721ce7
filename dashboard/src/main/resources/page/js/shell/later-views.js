export { activity } from "../activity/activity.js";
export { audits } from "../audit/audits.js";
export { detail } from "../detail/detail.js";
export { drills } from "../drills/drills.js";
export { instances } from "../fleet/instances.js";
export { switchPanel } from "../switches/switch-panel.js";
export { wiring } from "../wiring/wiring.js";
