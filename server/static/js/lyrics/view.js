// Lyrics: words and a tune in, and how well they suit each other out.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { announce } from "../widgets/announcer.js";
import { field, viewHeading } from "../widgets/controls.js";
import { busyNotice, notice, problemNotice, retryButton } from "../widgets/notice.js";
import { soundInput } from "../widgets/sound-input.js";
import { percent, verdictCard } from "./verdict.js";

const TYPING_PAUSE_MS = 500;

export function createView(status) {
  let file = null;
  let notes = null; // of that file, once the server has read it, so that a change of words sends no sound again
  let request = null;
  let typing = null;
  const words = h("textarea", { rows: 7, lang: "en", placeholder: "One line of the song on each line", oninput });
  const [start, end] = ["start", "end"].map((placeholder) =>
    h("input", { type: "number", min: 0, step: "any", placeholder, oninput }),
  );
  const passage = h(
    "details",
    { hidden: true },
    h("summary", null, "Use part of the tune"),
    h("div", { class: "lyrics-passage" }, field("From second", start), field("To second", end)),
  );
  const outcome = h("div", { class: "stack" });
  const input = soundInput({
    prompt: "Hum the tune, or choose a score",
    maxS: status.limits.transcribe_s,
    maxBytes: status.limits.upload_bytes,
    async onSound(sound) {
      [file, notes, start.value, end.value, passage.hidden] = [sound, null, "", "", true];
      await judge();
      outcome.scrollIntoView({ block: "nearest" });
    },
  });

  function oninput() {
    clearTimeout(typing);
    typing = setTimeout(judge, TYPING_PAUSE_MS);
  }

  async function judge() {
    request?.abort();
    const { signal } = (request = new AbortController());
    const lyrics = words.value;
    if (!file || !lyrics.trim()) return fill(outcome, notice(stillNeeded(file, lyrics.trim())));
    if (!notes) fill(outcome, busyNotice("Setting the words to the tune…"));
    const body = notes ? { json: { lyrics, ...inBeats(notes.filter(inPassage)) } } : { form: { lyrics, melody: file } };
    try {
      const answer = await api.post("lyrics-fit", { ...body, signal });
      notes ??= answer.notes;
      passage.hidden = false;
      fill(outcome, verdictCard(answer));
      announce(`${answer.summary}: ${percent(answer.fit)}`);
    } catch (error) {
      if (!signal.aborted) fill(outcome, problemNotice(error, retryButton(judge)));
    }
  }

  const inPassage = (note) => note.offset_s > Number(start.value) && note.onset_s < Number(end.value || Infinity);

  judge();
  const heading = viewHeading("Lyrics", "See whether your words suit your tune, and where they do not.");
  const controls = h("div", { class: "stack lyrics-input" }, field("Words, in English", words), input.element, passage);
  return h("div", null, heading, h("div", { class: "columns" }, controls, outcome));
}

function stillNeeded(file, lyrics) {
  if (file) return { title: "Now the words", text: "Type or paste the lines that go with this tune." };
  if (lyrics) return { title: "Now the tune", text: "Hum it on “da da da”, or choose a recording or a score." };
  return { title: "The fit will appear here", text: "Give a verse and its tune. The answer follows as you edit." };
}

// At 60 to the minute, a beat is a second.
function inBeats(notes) {
  const inTurn = ({ midi, onset_s, offset_s }, place) => ({
    midi,
    duration_beats: Math.max(offset_s - onset_s, 0.001),
    rest_beats: Math.max(onset_s - (notes[place - 1]?.offset_s ?? 0), 0),
  });
  return { tempo_bpm: 60, notes: notes.map(inTurn) };
}
