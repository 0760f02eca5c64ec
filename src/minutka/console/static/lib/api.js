// Requests to the server. A failure is an Error with a `status`, which is 0 if the server was not reached.

import { language, t } from "./language.js";
import { betweenClicks } from "./pressing.js";

/** url`/agents/${name}` encodes each value. */
export const url = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

const unreachable = () =>
  Object.assign(new Error(t("The server does not answer.", "Сервер не отвечает.")), { status: 0 });
const fail = () => Promise.reject(unreachable());

let isSigningOut = false;

async function request(method, path, body, signal) {
  const headers = { "Accept-Language": language, "Content-Type": "application/json" };
  const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal }).catch(fail);
  if (response.status === 401 && !isSigningOut)
    location.assign(url`/login?next=${location.pathname + location.search}`);
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const tooLarge =
    response.status === 413 && t("This is too large for the server.", "Слишком большой объём для сервера.");
  throw Object.assign(new Error(error?.message || tooLarge || `HTTP ${response.status}`), { status: response.status });
}

export async function call(method, path, body) {
  try {
    const response = await request(method, path, body);
    const isJson = response.headers.get("content-type")?.includes("json") && response.status !== 204;
    return await (isJson ? response.json() : response.text()).catch(fail);
  } finally {
    await betweenClicks();
  }
}

/** Requests that are refused meanwhile must not send the browser to a sign-in page of their own. */
export async function signOut() {
  isSigningOut = true;
  try {
    await call("DELETE", "/api/session");
  } catch (error) {
    isSigningOut = false;
    if (error.status !== 401) throw error;
  }
  location.assign("/login");
}

export const get = (path) => call("GET", `/console/api${path}`);
export const post = (path, body = {}) => call("POST", `/console/api${path}`, body);

export async function stream(path, body, onEvent, signal) {
  const response = await request("POST", `/console/api${path}`, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read().catch(fail)).done;) {
    await betweenClicks();
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop();
    for (const event of events) onEvent(JSON.parse(event.slice("data: ".length)));
  }
}

/** The result of long work, which the signal stops. */
export async function job(path, body = {}, signal = undefined) {
  let last = {};
  await stream(path, body, (event) => (last = event), signal);
  if ("result" in last) return last.result;
  throw last.error ? new Error(last.error.message) : unreachable();
}

export const start = await get("/start");
