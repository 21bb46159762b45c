// This browser's listener: a random secret, made at the first like, under which the server keeps their history.

import { api } from "../api.js";

const STORAGE_KEY = `humdex listener for ${location.pathname}`;
const MOST_LISTED = 1000;

export const hasHistory = () => localStorage.getItem(STORAGE_KEY) !== null;

/** Options for `api` that say who is listening. */
export function asListener(options) {
  if (!hasHistory()) {
    const secret = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
    localStorage.setItem(STORAGE_KEY, secret.join(""));
  }
  return { ...options, headers: { "Listener-Key": localStorage.getItem(STORAGE_KEY) } };
}

let known = null; // resolves to a Map of opinions by song id

/** The songs that the listener has rated, the latest first. */
export function ratedSongs() {
  const reply = hasHistory() ? api.get("feedback", asListener({ query: { limit: MOST_LISTED } })) : { songs: [] };
  const songs = Promise.resolve(reply).then((history) => history.songs);
  known = songs.catch(() => []).then((all) => new Map(all.map((song) => [song.id, song.opinion])));
  return songs;
}

export async function opinionOf(song) {
  if (!known) ratedSongs();
  return (await known).get(song.id) ?? "none";
}

export async function rate(song, opinion) {
  await api.put(`feedback/${encodeURIComponent(song.id)}`, asListener({ json: { opinion } }));
  (await known)?.set(song.id, opinion);
}

export async function eraseHistory() {
  await api.delete("feedback", asListener());
  localStorage.removeItem(STORAGE_KEY);
  known = null;
}
