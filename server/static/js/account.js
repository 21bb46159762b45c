// Signing in. The token lasts as long as the tab, and travels only in the Authorization header.

import { api } from "./api.js";
import { h } from "./dom.js";
import { Problem } from "./problem.js";
import { toast } from "./widgets/announcer.js";
import { button, field } from "./widgets/controls.js";
import { formDialog } from "./widgets/dialog.js";

const STORAGE_KEY = `humdex token for ${location.pathname}`;
const WRONG_TOKEN = "That token is not this server’s. Use the link that humdex printed when it started.";

api.token = sessionStorage.getItem(STORAGE_KEY);

/** Takes the token from a sign-in link, and keeps it out of the address bar. */
export function takeTokenFromAddress() {
  const token = tokenInLink(location.hash);
  if (token === null) return;
  remember(token);
  history.replaceState(null, "", location.pathname + location.search);
}

/** What the server offers this visitor. A token that it refuses is forgotten. */
export async function fetchStatus() {
  try {
    return await statusWithToken();
  } catch (error) {
    if (error.code !== "wrong_token") throw error;
    toast(error.message);
    return api.get("status");
  }
}

export function accountButton(onChange) {
  const signOut = () => {
    remember(null);
    onChange();
  };
  if (api.token) return button("Sign out", { class: "quiet", onclick: signOut });
  return button("Sign in", { onclick: () => askForToken(onChange) });
}

function askForToken(onChange) {
  const input = h("input", { type: "password", autocomplete: "current-password", required: true });
  formDialog({
    title: "Sign in",
    body: [h("p", { class: "muted" }, "humdex prints a sign-in link when it starts."), field("Link or token", input)],
    action: "Sign in",
    async onSubmit() {
      const text = input.value.trim();
      remember(tokenInLink(text) ?? text);
      await statusWithToken();
    },
    onDone: onChange,
  });
}

async function statusWithToken() {
  const fitsInHeader = /^[ -~]*$/.test(api.token ?? "");
  const status = fitsInHeader && (await api.get("status"));
  if (status.signed_in || !api.token) return status;
  remember(null);
  throw new Problem("wrong_token", WRONG_TOKEN);
}

function tokenInLink(link) {
  return new URLSearchParams(link.split("#")[1]).get("token");
}

function remember(token) {
  api.token = token;
  if (token) sessionStorage.setItem(STORAGE_KEY, token);
  else sessionStorage.removeItem(STORAGE_KEY);
}
