import { call } from "../core/api.js";
import { button } from "../parts/controls.js";
import { download } from "../parts/copy.js";
import { reported } from "../parts/toasts.js";

/** Saves the settings of the config file and the lasting live changes as one file. */
export function exportButton() {
  const save = async () =>
    download("fusebox.yaml", await (await call("GET", "settings/export")).text());
  return button({
    label: "Export YAML",
    icon: "download",
    look: "compact",
    onClick: reported(
      "Saved the settings as fusebox.yaml. Timed changes, switches and faults are left out.",
      save,
    ),
  });
}
