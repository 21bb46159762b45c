// The emotion circle: valence runs to the right, and arousal upwards.

import { svg } from "../dom.js";

// As in core/tagging/circle.py.
const ANGLES_DEGREES = { happy: 58, tense: 130, sad: 202, calm: 274, tender: 346 };
const RADIUS = 80;

const signed = (value) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`;

/** Each emotion's disc has the area of its probability, and a dot marks the piece. */
export function emotionCircle({ emotion, valence, arousal }) {
  const label = `The emotion circle. Valence ${signed(valence)}, arousal ${signed(arousal)}.`;
  // The square of valence and arousal is pressed into the disc.
  const [cx, cy] = [valence * Math.sqrt(1 - arousal ** 2 / 2), -arousal * Math.sqrt(1 - valence ** 2 / 2)];
  return svg(
    "svg",
    { class: "emotion-circle", viewBox: "-150 -118 300 246", role: "img", "aria-label": label },
    svg("circle", { class: "rim", r: RADIUS }),
    svg("path", { class: "axes", d: `M${-RADIUS} 0H${RADIUS}M0 ${-RADIUS}V${RADIUS}` }),
    svg("text", { class: "axis", x: RADIUS - 5, y: -5, "text-anchor": "end" }, "pleasant"),
    svg("text", { class: "axis", x: -4, y: 18 - RADIUS, "text-anchor": "end" }, "lively"),
    emotion.map(place),
    svg("circle", { class: "piece", cx: 0.9 * RADIUS * cx, cy: 0.9 * RADIUS * cy, r: 6 }),
  );
}

function place({ label, probability }, rank) {
  const angle = (ANGLES_DEGREES[label] * Math.PI) / 180;
  const [x, y] = [Math.cos(angle), -Math.sin(angle)];
  return svg(
    "g",
    { class: rank ? "place" : "place first" },
    svg("circle", { cx: RADIUS * x, cy: RADIUS * y, r: Math.max(2, 20 * Math.sqrt(probability)) }),
    svg("text", { x: (RADIUS + 46) * x, y: (RADIUS + 31) * y + 5, "text-anchor": "middle" }, label),
  );
}
