// A line of pitch, drawn in seconds across and semitones up, and stretched to fill its parent.

import { svg } from "../dom.js";

const LEAP_SEMITONES = 7; // more than this in one step is a slip of the tracker, so the pen lifts

export function contourLayer() {
  const path = svg("path", { class: "contour" });
  const element = svg("svg", { preserveAspectRatio: "none" }, path);

  /** `contour` is `{step_s, midi, start_s}`, with 0 for unvoiced. The rest says what part is in view. */
  function draw(contour, { fromS, spanS, topMidi, spanSemitones }) {
    element.setAttribute("viewBox", `${fromS} ${-topMidi} ${spanS} ${spanSemitones}`);
    path.setAttribute("d", outline(contour));
  }

  return { element, draw };
}

function outline({ step_s, midi, start_s = 0 }) {
  const strokes = midi.map((pitch, i) => {
    if (!pitch) return "";
    const joined = Math.abs(pitch - midi[i - 1]) < LEAP_SEMITONES;
    return `${joined ? "L" : "M"}${(start_s + i * step_s).toFixed(3)} ${-pitch.toFixed(2)}`;
  });
  return strokes.join("");
}
