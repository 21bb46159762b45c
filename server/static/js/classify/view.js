// Classify: a recording in, its genre, instrument and emotion out.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { announce } from "../widgets/announcer.js";
import { field, viewHeading } from "../widgets/controls.js";
import { busyNotice, notice, problemNotice, retryButton } from "../widgets/notice.js";
import { soundInput } from "../widgets/sound-input.js";
import { labelCards, summary } from "./labels.js";

const MODEL_NAMES = { auto: "Automatic (recommended)", dbn: "Deep belief network" };
const ADVICE = "Fifteen seconds of a song are enough, and one note of a solo instrument. A score gets an emotion.";
const NOTHING = { title: "Nothing heard", text: "That was silence, or too few notes. Try another recording." };

export function createView({ limits }) {
  let file = null;
  let request = null;
  const choices = Object.entries(MODEL_NAMES).map(([value, name]) => h("option", { value }, name));
  const model = h("select", { onchange: () => file && classify() }, choices);
  const outcome = h("div", { class: "stack" }, notice({ title: "The tags will appear here", text: ADVICE }));

  async function classify() {
    request?.abort();
    const { signal } = (request = new AbortController());
    fill(outcome, busyNotice("Listening…"));
    announce("Listening");
    try {
      const labels = await api.post("classify", { query: { model: model.value }, form: { audio: file }, signal });
      fill(outcome, labels.emotion.length ? labelCards(labels) : notice(NOTHING));
      announce(labels.emotion.length ? summary(labels) : NOTHING.title);
    } catch (error) {
      if (!signal.aborted) fill(outcome, problemNotice(error, retryButton(classify)));
    }
  }

  async function onSound(sound) {
    file = sound;
    await classify();
    outcome.scrollIntoView({ block: "nearest" });
  }

  const prompt = "Play some music, and tap again to stop";
  const input = soundInput({ prompt, maxS: limits.transcribe_s, maxBytes: limits.upload_bytes, onSound });
  return h(
    "div",
    null,
    viewHeading("Classify", "Find a piece’s genre, instrument and emotion."),
    h("div", { class: "columns" }, h("div", { class: "stack" }, input.element, field("Model", model)), outcome),
  );
}
