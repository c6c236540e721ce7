import { html } from "../core/html.js";
import { openDialog } from "./dialog.js";
import { tellDone } from "./toasts.js";

/**
 * Puts text on the clipboard. Browsers refuse that on plain HTTP to another host, and then the text
 * is shown to be copied by hand.
 * @param {string} what such as "Command"
 * @param {string} text
 */
export async function copy(what, text) {
  try {
    await navigator.clipboard.writeText(text);
    tellDone(`${what} copied.`);
  } catch {
    openDialog({
      title: `${what} to copy`,
      body: () => html`<pre>${text}</pre>`,
      action: "Done",
      onSubmit() {},
    });
  }
}

/**
 * Saves text as a file.
 * @param {string} fileName
 * @param {string} text
 */
export function download(fileName, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = fileName;
  link.click();
  URL.revokeObjectURL(link.href);
}
