// The search view: joins the ways of giving a tune to the search, and the search to its outcome.

import { api } from "../api.js";
import { h } from "../dom.js";
import { button, viewHeading } from "../widgets/controls.js";
import { icon } from "../widgets/icons.js";
import { soundInput } from "../widgets/sound-input.js";
import { count } from "../words.js";
import { LONGEST_S, searchWhileHumming } from "./listening.js";
import { searchOptions } from "./options.js";
import { searchOutcome } from "./outcome.js";
import { tappingPanel } from "./tapping.js";

const TOP = 5;
const TIMEOUT_S = 45;

export function createView(status) {
  let running = null; // the AbortController of the search whose answer is awaited
  let lastBody = null;
  let recording = null;

  const options = searchOptions(status.methods, repeat);
  const outcome = searchOutcome({ status, onFilter: options.addFilter, onRetry: repeat });
  const tapping = tappingPanel((notes) => {
    input.reset();
    searchFor({ json: { notes } });
  });
  const sample = button([icon("note"), "Try a sample hum"], { class: "quiet", onclick: takeSample });
  const input = soundInput({
    prompt: "Tap and hum",
    maxS: Math.min(LONGEST_S, status.limits.query_s),
    maxBytes: status.limits.query_bytes,
    buttons: [tapping.toggle, status.sample && sample],
    onSound: (audio) => searchFor({ form: { audio } }),
    onRecording: listen,
  });

  /** Shows what `work(signal)` comes to, unless a newer search has begun by then. */
  async function run(work, reveal = true) {
    running?.abort();
    const { signal } = (running = new AbortController());
    try {
      outcome.showReply(await work(signal), options.query().where.length > 0);
    } catch (error) {
      if (signal.aborted) return;
      outcome.showProblem(error);
    }
    if (reveal) outcome.reveal();
  }

  async function send(body, signal) {
    if (!element.isConnected) running.abort(); // the user has left the view
    signal.throwIfAborted();
    lastBody = body;
    return api.post("search", { ...body, query: { top: TOP, ...options.query() }, signal, timeoutS: TIMEOUT_S });
  }

  function searchFor(body, { reveal = true } = {}) {
    outcome.showSearching();
    run((signal) => send(body, signal), reveal);
  }

  function repeat() {
    if (lastBody && !recording?.active) searchFor(lastBody, { reveal: false });
  }

  function listen(started) {
    recording = started;
    outcome.showListening();
    started.addEventListener("change", () => started.active || outcome.showSearching());
    run((signal) => searchWhileHumming(started, (audio) => send({ form: { audio } }, signal), outcome.showListening));
  }

  async function takeSample() {
    try {
      input.take(new File([await api.get("sample", { as: "blob" })], "Sample hum", { type: "audio/wav" }));
    } catch (error) {
      outcome.showProblem(error);
    }
  }

  const among = status.songs > 1 ? ` among ${count(status.songs, "song")}` : "";
  const heading = viewHeading("What’s that tune?", `Hum or sing a few bars to find it${among}.`);
  const controls = h("div", { class: "stack" }, input.element, tapping.element, options.element);
  const element = h("div", null, heading, h("div", { class: "columns" }, controls, outcome.element));
  return element;
}
