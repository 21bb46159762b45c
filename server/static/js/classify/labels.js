// The answer as a card for each kind of tag.

import { h } from "../dom.js";
import { emotionCircle } from "./circle.js";

// As in core/tagging/tags.py.
const SURE = 0.5;
const UNCLEAR = 0.25;
const KINDS = {
  genre: { name: "Genre", unclear: "No clear genre", why: "Speech, noise and a lone voice have none." },
  instrument: { name: "Instrument", unclear: "No solo instrument", why: "Only an instrument heard alone is named." },
  emotion: { name: "Emotion", unclear: "No clear emotion", why: "Speech and noise have none." },
};

const words = (label) => label.replaceAll("_", " ");
const kindsIn = (labels) => Object.keys(KINDS).filter((kind) => labels[kind].length);

function verdict(kind, [best]) {
  if (best.probability < UNCLEAR) return KINDS[kind].unclear;
  return `${KINDS[kind].name}: ${best.probability < SURE ? "perhaps " : ""}${words(best.label)}`;
}

export function summary(labels) {
  return kindsIn(labels)
    .map((kind) => verdict(kind, labels[kind]))
    .join(". ");
}

export function labelCards(labels) {
  const card = (kind) => {
    const tags = labels[kind];
    const feeling = kind === "emotion" && h("div", { class: "feeling" }, emotionCircle(labels), bars(tags));
    const shown = feeling || bars(tags.slice(0, 3));
    const why = h("p", { class: "muted" }, KINDS[kind].why);
    const title = h("h2", null, verdict(kind, tags));
    return h("section", { class: `card stack ${kind}` }, title, tags[0].probability < UNCLEAR ? why : shown);
  };
  return h("div", { class: "label-cards" }, kindsIn(labels).map(card));
}

function bars(tags) {
  const rows = tags.map(({ label, probability }) => [
    h("dt", null, words(label)),
    h("dd", null, h("progress", { value: probability, "aria-hidden": "true" }), `${Math.round(100 * probability)}%`),
  ]);
  return h("dl", { class: "chances" }, rows);
}
