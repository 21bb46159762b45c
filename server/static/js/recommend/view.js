// What to hear next: for this listener, or like the song that the address names.

import { api, songPath } from "../api.js";
import { songRow } from "../catalog/row.js";
import { fill, h } from "../dom.js";
import { announce, toast } from "../widgets/announcer.js";
import { button, viewHeading } from "../widgets/controls.js";
import { formDialog } from "../widgets/dialog.js";
import { busyNotice, notice, problemNotice, retryButton } from "../widgets/notice.js";
import { count } from "../words.js";
import { asListener, eraseHistory, ratedSongs } from "./opinions.js";

const TOP = 10;
const HISTORY_PAGE = 20;
const DONE = { like: "Liked", dismiss: "Dismissed", none: "Took back your opinion of" };

export function createView() {
  const id = new URLSearchParams(location.hash.split("?")[1]).get("song");
  return id === null ? forYou() : moreLike({ id });
}

async function moreLike(named) {
  const similar = api.get(`${songPath(named)}/similar`, { query: { top: TOP } });
  const [song, { results }] = await Promise.all([api.get(songPath(named)), similar]);
  const heading = viewHeading(["More like ", h("bdi", null, song.title)], "The nearest in melody, mood and sound.");
  const none = notice({ title: "There is no other song", text: "The catalog holds only this one." });
  const list = results.length ? songList(results.map((result) => songRow(result, {}))) : none;
  return h("div", { class: "narrow" }, heading, h("div", { class: "stack" }, songList([songRow(song, {})]), list));
}

function forYou() {
  const next = h("section", { class: "stack", "aria-label": "Recommended", tabindex: -1 }, busyNotice("Choosing…"));
  const past = h("section", { class: "stack tight history", "aria-label": "Your history" });
  let latest = 0;

  async function load() {
    const mine = ++latest;
    try {
      const rated = await ratedSongs();
      const liking = rated.some((song) => song.opinion === "like");
      const { results } = liking ? await api.get("recommendations", asListener({ query: { top: TOP } })) : {};
      if (mine !== latest) return;
      fill(next, liking ? recommended(results) : beginning());
      showHistory(rated, HISTORY_PAGE);
    } catch (error) {
      fill(next, problemNotice(error, retryButton(load)));
    }
  }

  async function onRated(song, opinion) {
    await load();
    next.focus({ preventScroll: true });
    announce(`${DONE[opinion]} ${song.title}. The list is up to date.`);
  }

  function recommended(results) {
    if (!results.length) return notice({ title: "Nothing is left", text: "You have rated every tune in the catalog." });
    const because = (result) => ["Because you like ", h("bdi", null, result.because.title)];
    return songList(results.map((result) => songRow(result, { note: because(result), onRated })));
  }

  function showHistory(rated, shown) {
    if (!rated.length) return fill(past);
    const erase = button("Erase", { class: "quiet", onclick: confirmErasure });
    const rows = rated.slice(0, shown).map((song) => songRow(song, { onRated, brief: true }));
    const more = button("Show more", { onclick: () => showHistory(rated, shown + HISTORY_PAGE) });
    const title = h("h2", null, `You have rated ${count(rated.length, "song")}`);
    fill(past, h("div", { class: "row" }, title, erase), songList(rows), rated.length > shown && more);
  }

  function confirmErasure() {
    formDialog({
      title: "Erase your history?",
      body: h("p", null, "The server forgets every song that you liked or dismissed. This cannot be undone."),
      action: "Erase",
      onSubmit: eraseHistory,
      onDone: () => load().then(() => toast("Your history is erased.")),
    });
  }

  load();
  const heading = viewHeading("For you", "No account is needed: your likes belong to this browser.");
  return h("div", null, heading, h("div", { class: "columns for-you" }, next, past));
}

function songList(rows) {
  return h("ul", { class: "card plain songs" }, rows);
}

function beginning() {
  const action = h("a", { class: "button primary", href: "#/catalog" }, "Browse the catalog");
  return notice({ title: "Like a song to begin", text: "Tap the heart beside any song. One is enough.", action });
}
