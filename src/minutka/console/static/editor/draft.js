// An agent's draft, and the edits on their way to the server. An edit stays in the browser's storage until the
// server has it, and says what it replaces, so a reload, a lost connection or a second editor can't drop it.

import { get, post, start, url } from "../lib/api.js";
import { settleConflict, showUnsaved } from "./conflicts.js";

const PAUSE = 250;
const RETRY = 1500;
const POLL = 3000;
const TRANSIENT = [0, 401, 429, 502, 503, 504];
const drafts = new Map();

const isSamePlace = (one, other) => ["op", "section", "entry", "key"].every((part) => one[part] === other[part]);
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const fieldOf = (section, key) => start.fields[section].find((field) => field.key === key);

addEventListener("beforeunload", (event) => {
  if ([...drafts.values()].some((draft) => draft.isOffline)) event.preventDefault();
});

/** A draft that was open before is given at once, and catches up afterwards. */
export async function openDraft(name) {
  const draft = drafts.get(name) ?? drafts.set(name, new Draft(name)).get(name);
  if (draft.view) draft.reload(true).catch(() => {});
  else await draft.reload(true).then(() => draft.adoptUnsaved());
  return draft;
}

export const forgetDraft = (name) => drafts.delete(name);

class Draft {
  view = null;
  isOffline = false;
  /** Panels that outlive a redraw, such as a trial's response. */
  panels = new Map();
  onRedraw = () => {};
  #watchers = [];
  #queue = [];
  #inFlight = null;
  #flushing = null;
  #timer = 0;
  /** Counts questions and answers, so that an answer that was overtaken is dropped. */
  #clock = 0;
  #viewedAt = 0;

  constructor(name) {
    this.name = name;
    this.path = url`/agents/${name}`;
    this.storage = `unsaved:${this.path}/${Math.random()}`;
  }

  get isSaved() {
    return !this.#queue.length;
  }

  /** Whether an edit of one of these kinds is still on its way. */
  isSending(ops) {
    return this.#queue.some((edit) => ops.includes(edit.op));
  }

  entries(section) {
    return this.view.entries?.[section] ?? [];
  }

  entry(section, name) {
    return this.entries(section).find((entry) => entry.name === name);
  }

  /** The whole of the agent's file ("text") or of its "scenarios". */
  textOf(op) {
    return (
      this.#queue.findLast((edit) => edit.op === op)?.value ?? (op === "text" ? this.view : this.view.scenarios).text
    );
  }

  value({ section, entry, key }) {
    const pending = this.#latest({ op: "set", section, entry, key });
    return structuredClone(pending?.value ?? this.entry(section, entry)?.fields[key] ?? fieldOf(section, key).blank);
  }

  set(place, value) {
    this.#type({ op: "set", ...place, value: structuredClone(value), was: this.value(place) });
  }

  setText(value, op = "text") {
    this.#type({ op, value, was: this.textOf(op) });
  }

  /** For adding, removing and renaming, whose refusal the author sees at once. */
  async change(edit) {
    await this.saved();
    this.take(await post(`${this.path}/edit`, edit));
  }

  /** Resolves once the server has every edit. */
  saved() {
    clearTimeout(this.#timer);
    return (this.#flushing ??= this.#flush().finally(() => (this.#flushing = null)));
  }

  /** Calls `update` now and after each change, for as long as its element is on the page. */
  watch(element, update) {
    this.#watchers.push({ element, update });
    update(element);
    return element;
  }

  /** Takes the answer to an edit. */
  take(view, redraw = true) {
    this.#viewedAt = ++this.#clock;
    this.#show(view.revision < this.view.revision ? this.view : view, redraw);
  }

  async reload(always = false) {
    const askedAt = ++this.#clock;
    const view = await get(`${this.path}/draft?unless=${always ? "" : this.view.stamp}`);
    if (!view || askedAt < this.#viewedAt || this.#inFlight) return;
    this.#viewedAt = askedAt;
    this.#show(view, view.text !== this.view?.text || view.scenarios.text !== this.view.scenarios.text);
  }

  follow(signal) {
    const timer = setInterval(() => document.hidden || !this.isSaved || this.reload().catch(() => {}), POLL);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  adoptUnsaved() {
    const keys = Object.keys(localStorage).filter(
      (key) => key.startsWith(`unsaved:${this.path}/`) && key !== this.storage,
    );
    this.#queue.push(...keys.flatMap((key) => JSON.parse(localStorage.getItem(key))));
    keys.forEach((key) => localStorage.removeItem(key));
    this.#remember();
    this.saved();
  }

  #type(edit) {
    if (JSON.stringify(edit.value) === JSON.stringify(edit.was)) return;
    const last = this.#queue.at(-1);
    if (last && !last.wasSent && isSamePlace(last, edit)) last.value = edit.value;
    else this.#queue.push(edit);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.saved(), PAUSE);
    this.#notify();
    this.#remember();
  }

  async #flush() {
    while ((this.#inFlight = this.#queue[0])) {
      try {
        await this.#send(this.#inFlight);
      } catch (error) {
        this.isOffline = TRANSIENT.includes(error.status);
        this.#notify();
        if (this.isOffline) await sleep(RETRY);
        else await this.#giveUp(this.#inFlight, error);
      }
      this.#remember();
    }
  }

  async #send(edit) {
    edit.wasSent = true;
    this.#remember();
    const view = await post(`${this.path}/edit`, edit);
    this.isOffline = false;
    if (view.conflict) return this.#settle(edit, view);
    this.#queue.shift();
    const isOnlyOurs =
      view.edited[0] === this.view.revision &&
      view.edited[1] === view.revision &&
      (edit.op === "scenarios" || view.scenarios.text === this.view.scenarios.text);
    this.take(view, !isOnlyOurs);
  }

  async #settle(edit, view) {
    const keepsMine = await settleConflict(this.#latest(edit), view.conflict.theirs);
    const latest = { ...this.#latest(edit), was: view.conflict.theirs };
    this.#drop(edit);
    if (keepsMine) this.#queue.unshift(latest);
    this.take(view);
  }

  async #giveUp(edit, error) {
    await showUnsaved(this.#latest(edit), error);
    this.#drop(edit);
    this.take(this.view);
  }

  #show(view, redraw) {
    this.view = view;
    if (redraw) this.onRedraw();
    this.#notify();
  }

  #latest(edit) {
    return this.#queue.findLast((other) => isSamePlace(other, edit));
  }

  #drop(edit) {
    this.#queue = this.#queue.filter((other) => !isSamePlace(other, edit));
  }

  #remember() {
    if (this.isSaved) localStorage.removeItem(this.storage);
    else localStorage.setItem(this.storage, JSON.stringify(this.#queue));
  }

  #notify() {
    this.#watchers = this.#watchers.filter((watcher) => watcher.element.isConnected || !watcher.wasShown);
    for (const watcher of this.#watchers) {
      watcher.wasShown = true;
      watcher.update(watcher.element);
    }
  }
}
