// Teach a song by singing it: record, name, upload, and hear what was learned.

import { api, songPath } from "../api.js";
import { nameFields } from "../catalog/dialogs.js";
import { uploadSongs } from "../catalog/uploads.js";
import { fill, h } from "../dom.js";
import { announce } from "../widgets/announcer.js";
import { button, viewHeading } from "../widgets/controls.js";
import { notice, problemNotice } from "../widgets/notice.js";
import { playButton } from "../widgets/play-button.js";
import { pianoRoll } from "../widgets/roll.js";
import { soundInput } from "../widgets/sound-input.js";
import { count } from "../words.js";

const LONGEST_S = 180;

export function createView(status) {
  let file = null;
  const names = nameFields();
  const save = button("Add to the catalog", { type: "submit", class: "primary", disabled: true });
  const hint = h("p", { class: "muted small" }, "Record a song first.");
  const actions = h("div", { class: "row" }, save, hint);
  const form = h("form", { class: "card stack", onsubmit: submit }, names.elements, actions);
  const outcome = h("div", { class: "stack" });
  const input = soundInput({
    prompt: "Tap and sing, then tap to stop",
    maxS: LONGEST_S,
    maxBytes: status.limits.upload_bytes,
    onSound(sound) {
      hold(sound);
      fill(outcome);
      form.querySelector("input").focus();
    },
  });

  function hold(sound) {
    file = sound;
    save.disabled = !file;
    hint.hidden = Boolean(file);
  }

  async function submit(event) {
    event.preventDefault();
    const bar = h("progress", { value: 0, "aria-label": "Upload" });
    save.disabled = true;
    fill(outcome, notice({ title: "Learning the tune…", tone: "busy", action: bar }));
    try {
      const [song] = await uploadSongs({ file, ...names.values() }, bar);
      hold(null);
      form.reset();
      input.reset();
      fill(outcome, notice({ title: `Learned “${song.title}”`, text: "A hum will now find it.", tone: "check" }));
      announce(`Learned ${song.title}`);
      outcome.append(learnedNotes(await api.get(`${songPath(song)}/notes`)));
    } catch (error) {
      hold(file);
      fill(outcome, problemNotice(error));
    }
    outcome.scrollIntoView({ block: "nearest" });
  }

  const heading = viewHeading("Teach a song", "Sing it through once, on your own, and anyone’s hum can find it. The library keeps the recording.");
  return h("div", null, heading, h("div", { class: "columns" }, input.element, h("div", { class: "stack" }, form, outcome)));
}

function learnedNotes({ notes }) {
  const roll = pianoRoll({ notes, label: `The ${count(notes.length, "note")} heard`, pxPerS: 30 });
  const play = playButton({ label: "Play what was heard", source: () => ({ notes }), onTime: roll.showTime });
  const test = h("a", { class: "button", href: "#/search" }, "Try humming it");
  return h("div", { class: "card stack" }, roll.element, h("div", { class: "row" }, play, test));
}
