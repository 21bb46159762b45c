// A piano roll: notes as bars, with an optional line of pitch over them.

import { h, svg } from "../dom.js";
import { noteName } from "../words.js";
import { contourLayer } from "./contour.js";

const FEWEST_SEMITONES = 12;
const MARGIN_SEMITONES = 2;

export const isBlackKey = (midi) => [1, 3, 6, 8, 10].includes(midi % 12);

/** With `pxPerS` the roll scrolls sideways; without, it fits its parent. `showTime(s or null)` moves a playhead. */
export function pianoRoll({ notes, contour, label, pxPerS }) {
  const frame = frameAround(notes);
  const across = (seconds) => `${(100 * seconds) / frame.spanS}%`;
  const down = (semitones) => `${(100 * semitones) / frame.spanSemitones}%`;
  const lane = (midi) => ({ y: down(frame.topMidi - midi - 0.5), height: down(1) });

  const pitches = Array.from({ length: frame.spanSemitones }, (_, i) => frame.topMidi - 0.5 - i).filter((m) => m >= 0);
  const lanes = pitches.filter(isBlackKey).map((midi) => svg("rect", { class: "lane", width: "100%", ...lane(midi) }));
  const names = pitches
    .slice(1, -1)
    .filter((midi) => midi % 12 === 0)
    .map((midi) => svg("text", { x: 4, y: down(frame.topMidi - midi) }, noteName(midi)));
  const bars = notes.map(({ midi, onset_s, offset_s }) => {
    const place = { x: across(onset_s - frame.fromS), width: across(offset_s - onset_s), ...lane(midi) };
    return svg("rect", { class: "note", rx: 3, ...place });
  });
  const line = contourLayer();
  if (contour) line.draw(contour, frame);
  const playhead = svg("rect", { class: "playhead", x: -9, width: 2, height: "100%" });
  const picture = svg("svg", { "aria-hidden": "true" }, lanes, names, bars, line.element, playhead);
  const element = h("div", { class: "roll", role: "img", "aria-label": label, tabindex: pxPerS && 0 }, picture);
  if (pxPerS) picture.style.minWidth = `${frame.spanS * pxPerS}px`;

  function showTime(seconds) {
    playhead.setAttribute("x", seconds === null ? -9 : across(seconds - frame.fromS));
    if (seconds === null) return;
    element.scrollLeft = ((seconds - frame.fromS) / frame.spanS) * element.scrollWidth - element.clientWidth / 2;
  }

  return { element, showTime };
}

function frameAround(notes) {
  const pitches = notes.length ? [...new Set(notes.map((note) => note.midi))] : [66];
  const [low, high] = [Math.min(...pitches), Math.max(...pitches)];
  const margin = Math.max(MARGIN_SEMITONES, Math.ceil((FEWEST_SEMITONES - (high - low)) / 2));
  const startS = notes[0]?.onset_s ?? 0;
  const lengthS = Math.max(2, (notes.at(-1)?.offset_s ?? 0) - startS);
  const gutterS = Math.min(0.08 * lengthS, 0.8); // room for the note names
  return {
    fromS: startS - gutterS,
    spanS: lengthS + 1.3 * gutterS,
    topMidi: high + margin + 0.5,
    spanSemitones: high - low + 2 * margin + 1,
  };
}
