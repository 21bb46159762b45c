// Sends files to the catalog one after another, with a line of progress for each.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { Problem } from "../problem.js";
import { announce } from "../widgets/announcer.js";
import { checkSize } from "../widgets/file-button.js";
import { icon } from "../widgets/icons.js";
import { problemLine } from "../widgets/notice.js";
import { count } from "../words.js";

const POLL_MS = 400;
const SOUND = /^(audio|video)\/(?!.*midi)/;

/** Adds a file, showing in `bar` how much is sent. While the server reads it, the bar has no value. */
export async function uploadSongs(form, bar) {
  const onProgress = (share) => (share < 1 ? (bar.value = share) : bar.removeAttribute("value"));
  if (!SOUND.test(form.file.type)) return (await api.post("songs", { form, onProgress })).songs;
  let job = await api.post("jobs", { form, onProgress }); // a proxy would not wait for a long recording
  while (job.state === "queued" || job.state === "running") {
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    job = await api.get(`jobs/${job.id}`);
  }
  if (job.error) throw new Problem(job.error.code, job.error.message);
  return job.songs;
}

export function uploadQueue({ maxBytes, onAdded }) {
  const element = h("ul", { class: "card plain uploads", "aria-label": "Uploads", tabindex: 0 });
  let queue = Promise.resolve();

  function add(files) {
    element.querySelectorAll(".upload-check").forEach((line) => line.remove());
    for (const file of files) {
      const line = h("li");
      const bar = h("progress", { value: 0, "aria-label": `Upload of ${file.name}` });
      element.append(show(line, "upload", file, bar));
      queue = queue.then(() => send(file, line, bar));
    }
    queue = queue.then(onAdded);
  }

  async function send(file, line, bar) {
    show(line, "busy", file, bar);
    try {
      checkSize(file, maxBytes);
      const songs = await uploadSongs({ file }, bar);
      show(line, "check", file, `Added ${songs.length > 1 ? count(songs.length, "song") : `“${songs[0].title}”`}.`);
    } catch (error) {
      show(line, "warning", file, problemLine(error));
    }
    announce(line.innerText);
  }

  return { element, add };
}

function show(line, state, file, detail) {
  line.className = `upload-${state}`;
  return fill(line, icon(state), h("bdi", null, file.name), h("div", { class: "muted small" }, detail));
}
