// States that are not results. Each says what happened and what to do next.

import { h } from "../dom.js";
import { Problem } from "../problem.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

const RECORDER = "use your device’s own recorder";

// By error code: a heading, then advice. The server's message, which often advises already, goes between them.
const ADVICE = {
  too_short: ["That was too short", "Five to ten seconds work best."],
  too_long: ["That is too long", ""],
  too_large: ["That file is too large", "Choose a smaller one."],
  silent: ["That was too quiet", ""],
  no_melody: ["No melody heard", "Singing on “da da da” helps."],
  empty: ["That file is empty", "Choose another one."],
  undecodable: ["That file could not be read", "Try WAV, MP3, M4A or MIDI."],
  protected: ["That file is copy-protected", ""],
  unauthorized: ["You are not signed in", ""],
  unreachable: ["The server cannot be reached", "Check your connection and that humdex is running, then try again."],
  busy: ["The server is busy", ""],
  rate_limited: ["Too many requests", ""],
  private: ["This catalog is private", "Sign in with a token from its owner."],
  closed: ["This search is closed", "The catalog’s owner has not opened it to visitors."],
  insecure: ["This page is not on HTTPS", `Browsers open the microphone only on HTTPS. You can still ${RECORDER}.`],
  microphone_refused: ["The microphone is blocked", `Allow it in the browser’s settings for this site, or ${RECORDER}.`],
  microphone_absent: ["No microphone found", `Plug one in, choose a file, or ${RECORDER}.`],
  microphone_failed: ["The microphone did not start", `Close other apps that use it and try again, or ${RECORDER}.`],
};

/** `tone` names an icon: info, check, warning or busy. */
export function notice({ title, text, tone = "info", action }) {
  const words = h("div", null, h("h2", null, title), text && h("p", null, text), action);
  return h("div", { class: `notice notice-${tone}`, role: tone === "warning" && "alert" }, icon(tone), words);
}

export const busyNotice = (title, text) => notice({ title, text, tone: "busy" });

export function problemNotice(error, action) {
  if (!(error instanceof Problem)) console.error(error);
  const [title, advice] = ADVICE[error.code] ?? ["That did not work", ""];
  return notice({ title, text: `${sentence(error.message)} ${advice}`.trim(), tone: "warning", action });
}

export const retryButton = (retry) => button("Try again", { onclick: () => retry() });

/** Stands in for a view that cannot be shown. */
export function problemPage(error, action) {
  const heading = h("h1", { class: "unseen" }, "humdex");
  return h("div", { class: "narrow" }, heading, problemNotice(error, action));
}

/** For places with room for one line. */
export const problemLine = (error) => sentence(error.message || ADVICE[error.code].join(". "));

function sentence(text) {
  return text.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1)).replace(/[^.?!]$/, "$&.");
}
