// One conversation with a draft, typed or spoken. It keeps what the playground shows.

import { call, get, stream, url } from "../lib/api.js";

export class Chat {
  id = null;
  stored = null;
  /** The turn in progress: {caller, agent, doing}. */
  live = null;
  values = new Map();
  problem = "";
  voice = null;
  /** A spoken call's turns so far. */
  heard = null;
  isPreparing = false;
  isDropped = false;
  onChange = () => {};
  #turns = Promise.resolve();
  #unfinished = 0;

  constructor(draft, given) {
    Object.assign(this, { draft, given, text: draft.view.text });
  }

  get isOpen() {
    return Boolean(this.id) && !this.stored?.end_reason;
  }

  get isBusy() {
    return this.#unfinished > 0;
  }

  start() {
    return this.#turn(null, () =>
      stream(`${this.draft.path}/talk`, { values: this.given }, (event) => this.#take(event)),
    );
  }

  say(text) {
    return this.#turn(text, () => stream(url`/conversations/${this.id}/say`, { text }, (event) => this.#take(event)));
  }

  /** Also for a call whose microphone the browser is still asking about. */
  dropMicrophone() {
    this.isDropped = true;
    this.voice?.hangUp();
  }

  finish() {
    this.dropMicrophone();
    return this.voice || this.#turn(null, () => this.isOpen && call("POST", url`/api/conversations/${this.id}/finish`));
  }

  async startVoice() {
    const { startCall } = await import("/api/voice/client.js");
    const variables = Object.fromEntries(Object.entries(this.given).filter(([, value]) => value));
    this.voice = await startCall({
      agent: this.draft.name,
      draft: true,
      variables,
      onEvent: (event) => this.#hear(event),
    });
    if (this.isDropped) this.voice.hangUp();
    this.onChange();
  }

  /** Turns go one after another, so a line typed early is not lost. */
  #turn(caller, act) {
    this.#unfinished += 1;
    this.onChange();
    return (this.#turns = this.#turns.then(async () => {
      Object.assign(this, { live: { caller, agent: "" }, problem: "" });
      this.onChange();
      try {
        await act();
        await this.#load();
      } catch (error) {
        this.problem = error.message;
      }
      this.live = null;
      this.#unfinished -= 1;
      this.onChange();
      return !this.problem;
    }));
  }

  async #load() {
    if (!this.id) return;
    this.stored = await get(url`/conversations/${this.id}`);
    this.values = new Map(this.stored.variables);
  }

  #take(event) {
    this.id = event.conversation ?? this.id;
    if (event.type === "say") this.live.agent += event.text;
    if (event.type === "request" || event.type === "response") this.live.doing = event.type === "request" && event.name;
    if (event.type === "variable") this.values.set(event.name, event.value);
    if (event.type === "error") this.problem = event.message;
    this.onChange();
  }

  /** A call's turns are kept here as they are heard; its timelines are stored, and shown, when it ends. */
  async #hear(event) {
    this.isPreparing = event.type === "preparing";
    if (event.type === "ready") this.id = event.id;
    if (event.type === "ready" || event.type === "caller")
      (this.heard ??= []).push((this.live = { caller: event.text, agent: "" }));
    if (event.type === "variable" && event.value && typeof event.value === "object")
      event.value = JSON.stringify(event.value);
    if (event.type !== "closed") return this.#take(event);
    await this.#load().catch((error) => (this.problem = error.message));
    Object.assign(this, { voice: null, live: null, heard: null });
    return this.onChange();
  }
}
