// A spoken conversation from a page of this server. It needs no other script.
//
//   import { startCall } from "/api/voice/client.js";
//   const call = await startCall({ agent: "order-status", draft: true, variables: {}, onEvent });
//   call.press("5");   // a key of the keypad
//   call.hangUp();
//
// Call startCall from a click. It rejects if the microphone is refused, or if the page is neither on
// HTTPS nor on localhost. onEvent(event, json) gets each event as an object and as its JSON text:
//
//   preparing               speech models are loading, which takes minutes the first time
//   ready {id}              the call has begun; id is the conversation's
//   caller {text}           what was recognised or keyed in; a new turn begins
//   say {text}              a piece of the reply; the pieces of a turn concatenate
//   interrupted {heard}     only this much of the last reply was played
//   notice {text, error}    said outside the conversation, such as a prompt to a silent caller
//   wait {hearing, model, request, speech}   seconds until the reply's first audio
//   variable, request, response, model, step, leaving, end   as in chat
//   error {message}         the call could not begin or go on
//   closed                  always the last; the microphone is released
//
// An integer too long for a JavaScript number arrives as a string of its digits.

const RATE = 16000;
const FRAME = 320;
const JITTER_BUFFER = 0.06;

// This file is also loaded as the worklet that cuts the microphone into 16 kHz frames.
if (typeof registerProcessor === "function") {
  registerProcessor("minutka-microphone", class extends AudioWorkletProcessor {
    frame = new Int16Array(FRAME);
    filled = 0;
    sum = 0;
    count = 0;
    phase = 0;

    process([[samples = []]]) {
      for (const sample of samples) {
        this.sum += sample;
        this.count += 1;
        this.phase += RATE;
        if (this.phase < sampleRate) continue;
        for (; this.phase >= sampleRate; this.phase -= sampleRate) this.add(this.sum / this.count);
        this.sum = this.count = 0;
      }
      return true;
    }

    add(sample) {
      this.frame[this.filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
      if (this.filled < FRAME) return;
      this.port.postMessage(this.frame.slice());
      this.filled = 0;
    }
  });
}

class Speaker {
  context = new AudioContext({ sampleRate: RATE });
  playing = new Set();
  until = 0;

  play(bytes) {
    const samples = Float32Array.from(new Int16Array(bytes), (sample) => sample / 32768);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: RATE });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.onended = () => this.playing.delete(source);
    if (this.until < this.context.currentTime) this.until = this.context.currentTime + JITTER_BUFFER;
    source.start(this.until);
    this.until += buffer.duration;
    this.playing.add(source);
  }

  clear() {
    for (const source of this.playing) source.stop();
    this.until = 0;
  }
}

function keepDigits(_, value, context) {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source ?? value : value;
}

export async function startCall({ agent, draft = false, variables = {}, onEvent = () => {} }) {
  if (!navigator.mediaDevices) throw new Error("The microphone needs HTTPS, or localhost.");
  const audio = { echoCancellation: true, noiseSuppression: true, channelCount: 1 };
  const stream = await navigator.mediaDevices.getUserMedia({ audio });
  const input = new AudioContext();
  const speaker = new Speaker();
  const release = () => {
    stream.getTracks().forEach((track) => track.stop());
    for (const context of [input, speaker.context]) if (context.state !== "closed") context.close();
  };
  try {
    await input.audioWorklet.addModule(import.meta.url);
  } catch (error) {
    release();
    throw error;
  }

  const url = new URL("../voice", import.meta.url.replace(/^http/, "ws"));
  url.search = new URLSearchParams({ agent, draft: draft ? 1 : 0 });
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  const tell = (event) => onEvent(event, JSON.stringify(event));
  const send = (data) => socket.readyState === WebSocket.OPEN && socket.send(data);
  let ready = false;
  let settled = false;

  const microphone = new AudioWorkletNode(input, "minutka-microphone", { numberOfOutputs: 0 });
  microphone.port.onmessage = ({ data }) => ready && send(data);
  input.createMediaStreamSource(stream).connect(microphone);

  socket.onopen = () => send(JSON.stringify({ type: "start", variables }));
  socket.onmessage = ({ data }) => {
    if (typeof data !== "string") return speaker.context.state === "closed" || speaker.play(data);
    const event = JSON.parse(data, keepDigits);
    if (event.type === "clear") return speaker.clear();
    ready ||= event.type === "ready";
    settled ||= event.type === "end" || event.type === "error";
    onEvent(event, data);
  };
  socket.onclose = () => {
    release();
    if (!settled) tell({ type: "error", message: "The connection to the server was lost." });
    tell({ type: "closed" });
  };

  return {
    press: (key) => send(JSON.stringify({ type: "key", key: String(key) })),
    hangUp() {
      release();
      settled = true;
      // The socket stays open, so that the results still arrive.
      if (ready) send(JSON.stringify({ type: "hang_up" }));
      else socket.close();
    },
  };
}
