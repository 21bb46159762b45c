// Everything that the search view says back: tips, guesses, results and failures.

import { fill, h } from "../dom.js";
import { announce } from "../widgets/announcer.js";
import { busyNotice, notice, problemNotice, retryButton } from "../widgets/notice.js";
import { count } from "../words.js";
import { guessLine, resultCard } from "./result.js";

const GUESSES_WHILE_LISTENING = 3;
const WORTH_RETRYING = new Set(["unreachable", "busy", "rate_limited", "database_unavailable"]);
const TIPS = [
  ["Pick the part you know best", "The chorus is as good as the opening, in any key."],
  ["Sing it on “da da da”", "Clear starts to the notes help more than a fine voice."],
  ["Keep going", "Ten seconds tell far more than three. Recording stops by itself once the match is sure."],
];

export function searchOutcome({ status, onFilter, onRetry }) {
  const element = h("section", { class: "stack outcome", "aria-label": "Results" }, status.songs ? tips() : empty());

  function cards(results, sure = false) {
    return h("ol", { class: "stack plain" }, results.map((result) => resultCard(result, { sure, onFilter })));
  }

  function empty() {
    if (status.access !== "write") return notice({ title: "The catalog is empty", text: "Ask its owner to add songs." });
    const action = h("a", { class: "button", href: "#/catalog" }, "Add songs");
    return notice({ title: "The catalog is empty", text: "There is nothing to find until it has songs.", action });
  }

  function verdict({ match, results }, filtered) {
    if (!results.length && filtered) {
      return [notice({ title: "No song has those details", text: "Change or remove the filters under Options." })];
    }
    if (!results.length && !status.songs) return [empty()];
    if (!match) {
      const advice = "Try a longer stretch or another part of the song. It may also not be in this catalog.";
      const text = results.length ? `${advice} These are the nearest guesses.` : advice;
      return [notice({ title: "No sure match", text }), results.length > 0 && cards(results)];
    }
    const others = results.slice(1);
    const summary = h("summary", null, `Not it? See ${count(others.length, "less likely song")}`);
    return [
      h("h2", { class: "unseen" }, `Found ${results[0].title}`),
      cards(results.slice(0, 1), true),
      others.length > 0 && h("details", null, summary, cards(others)),
    ];
  }

  return {
    element,
    showSearching: () => fill(element, busyNotice("Searching…")),
    showListening({ results } = { results: [] }) {
      const guesses = results.slice(0, GUESSES_WHILE_LISTENING).map(guessLine);
      const text = guesses.length ? "Not sure yet. So far:" : "Guesses appear as you hum.";
      fill(element, busyNotice("Keep humming", text), h("ul", { class: "card plain guesses" }, guesses));
    },
    showReply(reply, filtered) {
      fill(element, verdict(reply, filtered));
      announce(element.querySelector("h2").textContent);
    },
    showProblem: (error) => fill(element, problemNotice(error, WORTH_RETRYING.has(error.code) && retryButton(onRetry))),
    reveal: () => element.querySelector(".notice, .result").scrollIntoView({ block: "nearest" }),
  };
}

function tips() {
  const items = TIPS.map(([title, text]) => h("li", null, h("strong", null, title), h("p", { class: "muted" }, text)));
  return h("ol", { class: "plain tips", "aria-label": "Tips" }, items);
}
