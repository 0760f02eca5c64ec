// Requests to the server. A failure is an Error with a `status`, which is 0 if the server was not reached.

import { language, t } from "./language.js";

/** url`/agents/${name}` encodes each value. */
export const url = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

async function request(method, path, body) {
  const headers = { "Accept-Language": language, "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw Object.assign(new Error(t("The server does not answer.", "Сервер не отвечает.")), { status: 0 });
  });
  if (response.status === 401) location.assign(url`/login?next=${location.pathname + location.search}`);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const tooLarge =
    response.status === 413 && t("This is too large for the server.", "Слишком большой объём для сервера.");
  throw Object.assign(new Error(error?.message || tooLarge || `HTTP ${response.status}`), { status: response.status });
}

export async function call(method, path, body) {
  const response = await request(method, path, body);
  return response.headers.get("content-type")?.includes("json") && response.status !== 204
    ? response.json()
    : response.text();
}

export const get = (path) => call("GET", `/console/api${path}`);
export const post = (path, body = {}) => call("POST", `/console/api${path}`, body);

/** Starts long work and waits for its result. */
export async function job(path, body, isWanted = () => true) {
  let state = await post(path, body);
  while (state.job && isWanted()) state = await get(`/jobs/${state.job}`);
  return state.result;
}

export async function stream(path, body, onEvent) {
  const response = await request("POST", `/console/api${path}`, body);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done;) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop();
    for (const event of events) onEvent(JSON.parse(event.slice("data: ".length)));
  }
}

export const start = await get("/start");
