import { call } from "../core/api.js";
import { html } from "../core/html.js";
import { openDialog } from "../parts/dialog.js";
import { linesField, parseHeaders, textField } from "../parts/fields.js";
import { refresh } from "./feed.js";

/**
 * @param {string} text on each line a URL; or a method, a URL and perhaps a body
 * @param {Record<string, string>} headers
 */
function parseRequests(text, headers) {
  const lines = text.split("\n").filter((line) => line.trim());
  return lines.map((line) => {
    const [, method, url, body] = /^(?:([A-Za-z]+)\s+)?(\S+)\s*(.*)$/s.exec(line.trim()) ?? [];
    return { url, method, headers, body: body || undefined };
  });
}

let lastRequests = "";

export function openAuditForm() {
  openDialog({
    title: "Audit",
    action: "Start audit",
    body: () =>
      html`<p class="faint">
          It sends each request many times, writes included, and breaks each call that the request
          makes. No other request meets a fault.
        </p>
        <div class="fields">
          ${linesField({ name: "requests", label: "Requests", required: true, value: lastRequests, example: 'http://localhost:8080/orders/1\nPOST http://localhost:8080/orders {"item": "kettle"}', hint: "One on each line, as the process that serves this page sees them." })}
          ${linesField({ name: "headers", label: "Headers", example: "Name: value, one on each line" })}
          ${textField({ name: "patience", label: "A hung call may hold a request for", example: "10s" })}
        </div>`,
    async onSubmit({ requests = "", headers = "", patience }) {
      lastRequests = requests;
      const body = { requests: parseRequests(requests, parseHeaders(headers)), patience };
      await call("POST", "audits", { body });
      await refresh();
    },
  });
}
