import { html } from "../core/html.js";
import { state } from "../core/state.js";
import { connect } from "../core/stream.js";
import { keepToken, tokenIn } from "../core/token.js";
import { submitTo, textField } from "../parts/fields.js";
import { notice } from "../parts/notice.js";

/** @param {Record<string, string>} values */
function unlock({ token = "" }) {
  keepToken(tokenIn(token));
  connect();
}

/** Asks for the token when the link had none, or a wrong one. The rest of the link is kept. */
export function signIn() {
  return html`<main class="sign-in" tabindex="-1">
    <form class="card stack" @submit=${submitTo(unlock)}>
      <img src="favicon.svg" alt="" width="40" height="40" />
      <div class="stack tight">
        <h1>Unlock Fusebox</h1>
        <p class="faint">
          This page can break the application, so it needs the agent's token. Run
          <code>fusebox ps</code> where the application runs, and open or paste the link that it
          prints.
        </p>
      </div>
      ${state.trouble && html`<div role="alert">${notice("bad", "key", `${state.trouble} An agent makes a new one each time it starts, unless it is given one.`)}</div>`}
      <div class="fields">
        ${textField({ name: "token", label: "Token or link", type: "password", required: true })}
      </div>
      <button class="button primary">Unlock</button>
    </form>
  </main>`;
}
