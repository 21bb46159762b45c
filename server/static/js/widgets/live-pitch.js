// The line that follows the voice while it is recorded.

import { h } from "../dom.js";
import { contourLayer } from "./contour.js";

const WINDOW_S = 6;
const FEWEST_SEMITONES = 14;
const EASING = 0.15; // how far the frame moves towards the voice at each chunk

// Until there is a voice: a sketch of one, gliding between notes.
const SKETCH_NOTES = [0, 0, 4, 7, 7, 5, 4, 2, 4, 0, 2, 2];
const SKETCH = {
  step_s: WINDOW_S / 220,
  midi: Array.from({ length: 221 }, (_, i) => {
    const [from, to = from] = SKETCH_NOTES.slice(Math.floor(i / 20));
    return 60 + from + ((to - from) * (1 - Math.cos((Math.PI * (i % 20)) / 20))) / 2;
  }),
};

export function livePitch() {
  const line = contourLayer();
  const element = h("div", { class: "live-pitch", "aria-hidden": "true" }, line.element);
  let range = null;

  function reset() {
    range = null;
    element.classList.add("sketch");
    line.draw(SKETCH, { fromS: 0, spanS: WINDOW_S, topMidi: 70.5, spanSemitones: FEWEST_SEMITONES });
  }

  /** Shows the last few seconds while the recording runs, and all of it afterwards. */
  function show({ contour, durationS, active }) {
    const spanS = active ? WINDOW_S : Math.max(WINDOW_S, 1.05 * durationS);
    const wanted = pitchRange(contour.midi.slice(-Math.ceil(spanS / contour.step_s)));
    if (!wanted) return;
    range = range && active ? range.map((edge, i) => edge + EASING * (wanted[i] - edge)) : wanted;
    const fromS = active ? Math.max(0, durationS - 0.9 * spanS) : (durationS - spanS) / 2;
    element.classList.remove("sketch");
    line.draw(contour, { fromS, spanS, topMidi: range[1], spanSemitones: range[1] - range[0] });
  }

  reset();
  return { element, show, reset };
}

function pitchRange(midi) {
  const sorted = midi.filter(Boolean).sort((a, b) => a - b);
  if (!sorted.length) return null;
  const [low, high] = [0.03, 0.97].map((share) => sorted[Math.floor(share * sorted.length)]);
  const margin = Math.max(2.5, (FEWEST_SEMITONES - (high - low)) / 2);
  return [low - margin, high + margin];
}
