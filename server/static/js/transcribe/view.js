// Transcribe: a recording in, its notes out.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { announce } from "../widgets/announcer.js";
import { field, viewHeading } from "../widgets/controls.js";
import { busyNotice, notice, problemNotice, retryButton } from "../widgets/notice.js";
import { soundInput } from "../widgets/sound-input.js";
import { count } from "../words.js";
import { transcriptCard } from "./transcript.js";

const METHOD_NAMES = {
  auto: "Automatic (recommended)",
  peaks: "Spectral peaks",
  bayes: "Naive Bayes",
  svm: "Support vector machine",
  neural: "Neural network",
};

export function createView(status) {
  let file = null;
  let request = null;
  const choices = Object.entries(METHOD_NAMES).map(([value, name]) => h("option", { value }, name));
  const method = h("select", { onchange: () => file && transcribe() }, choices);
  const minutes = count(status.limits.transcribe_s / 60, "minute");
  const advice = `One voice or instrument at a time works best. A recording can last up to ${minutes}.`;
  const outcome = h("div", { class: "stack" }, notice({ title: "The notes will appear here", text: advice }));
  const input = soundInput({
    prompt: "Tap to start, and again to stop",
    maxS: status.limits.transcribe_s,
    maxBytes: status.limits.upload_bytes,
    async onSound(sound) {
      file = sound;
      await transcribe();
      outcome.scrollIntoView({ block: "nearest" });
    },
  });

  async function transcribe() {
    request?.abort();
    const { signal } = (request = new AbortController());
    fill(outcome, busyNotice("Listening for notes…"));
    announce("Listening for notes");
    try {
      show(await api.post("transcribe", { query: { method: method.value }, form: { audio: file }, signal }));
    } catch (error) {
      if (!signal.aborted) fill(outcome, problemNotice(error, retryButton(transcribe)));
    }
  }

  function show(transcript) {
    const { length } = transcript.notes;
    const nothing = { title: "No notes heard", text: "That was silence or noise. Move closer, and try again." };
    fill(outcome, length ? transcriptCard(transcript, file) : notice(nothing));
    announce(length ? `${count(length, "note")} in ${transcript.key}` : nothing.title);
  }

  const heading = viewHeading("Transcribe", "Sing or play an idea, and get it back as notes.");
  const controls = h("div", { class: "stack" }, input.element, field("Method", method));
  return h("div", null, heading, h("div", { class: "columns" }, controls, outcome));
}
