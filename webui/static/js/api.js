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

export function get(path, timeoutMs = 30000) {
  const patience = new AbortController(); // Safari 15 has no signal that times out by itself
  const timer = setTimeout(() => patience.abort(), timeoutMs);
  return call(path, { signal: patience.signal }).finally(() => clearTimeout(timer));
}

export const post = (path, data = {}) =>
  call(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(data) });

export function upload(path, file, mostMb = MAX_UPLOAD_MB) {
  if (file.size > mostMb * 2 ** 20) throw new Refusal(`${file.name} is over ${mostMb} MB; send a smaller file.`);
  const body = new FormData();
  body.append("file", file);
  return call(path, { method: "POST", body });
}
