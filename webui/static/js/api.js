// Calls the routes under /api/v1.

import { Refusal } from "./dom.js";

const MAX_UPLOAD_MB = 60;

export const address = (path) => `/api/v1/${path}`;

async function call(path, options = {}) {
  let response, data;
  try {
    response = await fetch(address(path), options);
    data = await response.json();
  } catch {
    throw new Refusal("Tapeless does not answer; check that it is running on the laptop.");
  }
  if (!response.ok) throw new Refusal(data.error);
  return data;
}

export const get = (path, timeoutMs = 30000) => call(path, { signal: AbortSignal.timeout(timeoutMs) });

export const post = (path, data = {}) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data) });

export function upload(path, file) {
  if (file.size > MAX_UPLOAD_MB * 2 ** 20) throw new Refusal(`${file.name} is over ${MAX_UPLOAD_MB} MB; send a smaller file.`);
  const body = new FormData();
  body.append("file", file);
  return call(path, { method: "POST", body });
}
