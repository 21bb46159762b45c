// The songs that match some text, a page at a time, so that a large catalog costs no more than a small one.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { button } from "../widgets/controls.js";
import { notice, problemNotice, retryButton } from "../widgets/notice.js";
import { count, number } from "../words.js";
import { songRow } from "./row.js";

const PAGE_SONGS = 25;

export function songList(editable) {
  const tally = h("p", { class: "muted small", role: "status", tabindex: -1 }, "Loading…");
  const body = h("div", { class: "stack" });
  const element = h("div", { class: "stack tight" }, tally, body);
  let query = { q: "", where: [], limit: PAGE_SONGS, offset: 0 };
  let loading = null;

  /** Loads the page again, with any changes to `q`, `where` and `offset`. */
  async function load(changes) {
    query = { ...query, ...changes };
    loading?.abort();
    const { signal } = (loading = new AbortController());
    try {
      const { songs, total } = await api.get("songs", { query, signal });
      if (!songs.length && query.offset > 0) return load({ offset: query.offset - PAGE_SONGS });
      draw(songs, total);
    } catch (error) {
      if (signal.aborted) return;
      fill(tally);
      fill(body, problemNotice(error, retryButton(load)));
    }
  }

  function draw(songs, total) {
    const paged = total > PAGE_SONGS;
    const range = `${number(query.offset + 1)}–${number(query.offset + songs.length)} of `;
    fill(tally, paged && range, count(total, "song"));
    if (!total) return fill(body, nothing());
    const onDeleted = () => load().then(() => tally.focus({ preventScroll: true }));
    const rows = songs.map((song) => songRow(song, { editable, onDeleted }));
    fill(body, h("ul", { class: "card plain songs" }, rows), paged && pager(total));
  }

  function pager(total) {
    const turn = (label, offset) =>
      button(label, {
        disabled: offset < 0 || offset >= total,
        onclick: () => load({ offset }).then(() => tally.focus()),
      });
    const place = `Page ${number(query.offset / PAGE_SONGS + 1)} of ${number(Math.ceil(total / PAGE_SONGS))}`;
    const [previous, next] = [turn("Previous", query.offset - PAGE_SONGS), turn("Next", query.offset + PAGE_SONGS)];
    return h("div", { class: "pager" }, previous, h("span", { class: "muted small" }, place), next);
  }

  function nothing() {
    if (query.where.length) return notice({ title: "No song fits", text: "Try fewer tags or words." });
    if (query.q) return notice({ title: "No song has those words", text: "Check the spelling, or try fewer words." });
    const text = editable ? "Choose “Add songs”, or drop files on this page." : "Sign in as its owner to add songs.";
    return notice({ title: "The catalog is empty", text });
  }

  return { element, load };
}
