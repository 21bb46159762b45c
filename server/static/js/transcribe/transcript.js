// What was heard: to see, to hear against the recording, and to keep.

import { api } from "../api.js";
import { h } from "../dom.js";
import { toast } from "../widgets/announcer.js";
import { button } from "../widgets/controls.js";
import { problemLine } from "../widgets/notice.js";
import { playButton } from "../widgets/play-button.js";
import { pianoRoll } from "../widgets/roll.js";
import { count, noteName } from "../words.js";
import { staff } from "./staff.js";

const DOWNLOADS = [
  { label: "MIDI", format: "midi", suffix: "mid" },
  { label: "MusicXML", format: "musicxml", suffix: "musicxml" },
  { label: "Staff (SVG)", format: "svg", suffix: "svg" },
  { label: "Roll (PNG)", format: "png", suffix: "png" },
  { label: "CSV", format: "csv", suffix: "csv" },
  { label: "JSON", format: "json", suffix: "json" },
];

export function transcriptCard(transcript, file) {
  const { notes, key, metre } = transcript;
  const title = file.name.replace(/\.\w+$/, "");
  const written = (query, signal) => api.post("notation", { query, json: { ...transcript, title }, signal, as: "blob" });
  const heard = count(notes.length, "note");
  const roll = pianoRoll({ notes, label: `Piano roll of the ${heard}`, pxPerS: 30 });
  const player = (label, source) => playButton({ label, source: () => source, onTime: roll.showTime });
  const players = [player("Notes", { notes }), player("Recording", { blob: file }), player("Both", { notes, blob: file })];

  async function download({ format, suffix }) {
    try {
      const href = URL.createObjectURL(await written({ format }));
      h("a", { href, download: `${title}.${suffix}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000); // Safari reads it only once the user agrees
    } catch (error) {
      toast(problemLine(error));
    }
  }

  return h(
    "section",
    { class: "card stack transcript" },
    h("div", null, h("h2", null, `${heard} in ${key}`), h("p", { class: "muted small" }, estimates(transcript))),
    roll.element,
    h("div", { class: "row", role: "group", "aria-label": "Play" }, players),
    staff(written, `Staff notation of the ${heard}, in ${key} and ${metre} time`),
    noteTable(notes),
    h(
      "fieldset",
      null,
      h("legend", null, "Download"),
      h("div", { class: "row" }, DOWNLOADS.map((kind) => button(kind.label, { onclick: () => download(kind) }))),
    ),
  );
}

function estimates({ metre, tempo_bpm, tuning_cents }) {
  const tuning = tuning_cents ? `${Math.abs(tuning_cents)} cents ${tuning_cents > 0 ? "sharp" : "flat"}` : "in tune";
  return `${metre} time · about ${tempo_bpm} quarter notes a minute · ${tuning}`;
}

// The pictures' content, for screen readers and for anyone who wants the numbers.
function noteTable(notes) {
  const cells = ({ midi, onset_s, offset_s, confidence }) => [
    noteName(midi),
    `${onset_s.toFixed(2)} s`,
    `${(offset_s - onset_s).toFixed(2)} s`,
    `${Math.round(100 * confidence)}%`,
  ];
  const head = h("tr", null, ["Note", "Start", "Length", "Confidence"].map((name) => h("th", { scope: "col" }, name)));
  const rows = notes.map((note) => h("tr", null, cells(note).map((text) => h("td", null, text))));
  const table = h("table", { class: "small" }, h("thead", null, head), h("tbody", null, rows));
  const scroller = h("div", { class: "scroller", role: "region", "aria-label": "The notes", tabindex: 0 }, table);
  return h("details", null, h("summary", null, "List the notes"), scroller);
}
