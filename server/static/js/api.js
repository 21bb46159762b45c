// The HTTP API. It uses XMLHttpRequest because fetch cannot report an upload's progress.

import { Problem } from "./problem.js";

// Relative, so that the page works under any path prefix.
const ROOT = new URL("api/v1/", document.baseURI);

export const api = {
  token: null,
  status: null, // what the server offers this visitor, as the current view was told
  get: (path, options) => request("GET", path, { timeoutS: 30, ...options }),
  post: (path, options) => request("POST", path, options),
  put: (path, options) => request("PUT", path, options),
  patch: (path, options) => request("PATCH", path, options),
  delete: (path, options) => request("DELETE", path, options),
};

export const songPath = (song) => `songs/${encodeURIComponent(song.id)}`;

/** Resolves to the reply's body. Rejects with a Problem, or with the reason of an aborted `signal`. */
function request(method, path, options = {}) {
  const { query = {}, headers = {}, json, form, signal, as = "json", timeoutS = 600, onProgress } = options;
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const xhr = new XMLHttpRequest();
    xhr.open(method, address(path, query));
    xhr.responseType = "blob";
    xhr.timeout = timeoutS * 1000;
    if (api.token) xhr.setRequestHeader("Authorization", `Bearer ${api.token}`);
    for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
    if (json) xhr.setRequestHeader("Content-Type", "application/json");
    if (onProgress) xhr.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    xhr.onload = () => read(xhr, as).then(resolve, reject);
    xhr.onerror = xhr.ontimeout = () => reject(new Problem("unreachable"));
    signal?.addEventListener("abort", () => {
      xhr.abort();
      reject(signal.reason);
    });
    xhr.send(form ? formData(form) : json && JSON.stringify(json));
  });
}

function address(path, query) {
  const url = new URL(path, ROOT);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) url.searchParams.append(name, value);
  }
  return url;
}

function formData(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) data.append(name, value);
  return data;
}

async function read({ status, response }, as) {
  if (status === 204) return null;
  if (status < 300 && as === "blob") return response;
  let body;
  try {
    body = JSON.parse(await response.text());
  } catch {
    // humdex always answers in JSON, so this came from a proxy in front of it.
    throw new Problem(status === 413 ? "too_large" : "unreachable");
  }
  if (status < 300) return body;
  throw new Problem(body.error?.code ?? "unreachable", body.error?.message);
}
