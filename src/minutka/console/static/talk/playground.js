// Talking to the draft, with its variables changing alongside.

import { mistakeList } from "../editor/publishing.js";
import { makeScenario } from "../editor/scenarios.js";
import { valueInput } from "../editor/value-input.js";
import { job, start, url } from "../lib/api.js";
import { button, card, changes, empty, fill, h, note, pairs } from "../lib/dom.js";
import { endingBadge } from "../lib/format.js";
import { t } from "../lib/language.js";
import { Chat } from "./chat.js";
import { bubble, turnsOf, valuesCard } from "./transcript.js";

const MOST_LISTED = 40;
const REAL = t("The agent's requests go to the real services.", "Запросы агента идут в настоящие сервисы.");

export default function playgroundTab(draft, _, signal) {
  if (draft.view.mistakes.length)
    return h(
      ".column.slim",
      card(t("Fix these, and you can talk to it", "Исправьте ошибки, и можно будет поговорить"), mistakeList(draft)),
    );
  if (!draft.panels.has("given")) draft.panels.set("given", { ...start.examples[draft.name]?.values });
  return new Playground(draft, signal).element;
}

class Playground {
  past = h("");
  present = h("", { "aria-live": "polite" });
  log = h(".transcript", { tabIndex: 0, "aria-label": t("Conversation", "Разговор") }, this.past, this.present);
  readiness = h(".notes");
  values = h(".stack");
  areNewValues = changes();
  input = h("input", {
    id: "line",
    maxLength: 4000,
    autocomplete: "off",
    "data-focus": "",
    placeholder: t("Your line, as the caller", "Реплика собеседника"),
    "aria-label": t("Your line", "Ваша реплика"),
  });
  send = h("button.primary", t("Send", "Отправить"));
  hangUp = button(t("Hang up", "Положить трубку"), () => this.chat.finish());
  speak = button(t("Call by microphone", "Позвонить с микрофона"), () => this.begin("startVoice"));

  constructor(draft, signal) {
    this.draft = draft;
    const again = button(t("Start again", "Начать заново"), () => this.begin("start"));
    const composer = h(
      "form.composer",
      { onsubmit: (event) => (event.preventDefault(), this.say()) },
      this.input,
      this.send,
    );
    const hint = start.examples[draft.name]?.hint;
    const chat = h(
      "section.card.chat",
      h(
        ".row.spread",
        h("h2", t("Talk to the draft", "Разговор с черновиком")),
        h(".row", this.speak, again, this.hangUp),
      ),
      this.readiness,
      this.log,
      h("p.hint", hint, " ", REAL),
      composer,
    );
    this.element = h(".beside", chat, h("aside.stack", this.values, this.startingValues()));
    this.chat = draft.panels.get("chat");
    if (this.chat?.text === draft.view.text && this.chat.id) this.attach();
    else if (this.sendsUnasked) this.replaceChat();
    else this.begin("start");
    this.prepare(signal);
    signal.addEventListener("abort", () => this.chat.dropMicrophone());
  }

  /** Opening the tab must not by itself send anything to a real service. */
  get sendsUnasked() {
    const { greeting } = this.draft.entry("agent", "").fields;
    return this.draft.entries("requests").some(({ fields }) => fields.run || !greeting);
  }

  async prepare(signal) {
    const loading = t(
      "The model is loading. The first time it is downloaded, which can take many minutes.",
      "Модель загружается. В первый раз она скачивается, и это может занять много минут.",
    );
    const timer = setTimeout(() => fill(this.readiness, note("info", loading)), 1200);
    const failure = await job(`${this.draft.path}/prepare`, {}, signal).then(
      () => null,
      (error) => error,
    );
    clearTimeout(timer);
    fill(
      this.readiness,
      failure &&
        note(
          "bad",
          h("span", `${failure.message} `, h("a", { href: "/settings" }, t("Choose a model", "Выбрать модель"))),
        ),
    );
  }

  replaceChat() {
    if (this.chat) this.chat.onChange = () => {};
    this.chat?.finish();
    this.draft.panels.set("chat", (this.chat = new Chat(this.draft, this.draft.panels.get("given"))));
    this.attach();
  }

  async begin(how) {
    this.replaceChat();
    await this.chat[how]();
    if (!document.activeElement.matches("input")) this.input.focus({ preventScroll: true });
  }

  attach() {
    this.isNewTrace = changes();
    this.chat.onChange = () => this.draw();
    this.draw();
  }

  async say() {
    const text = this.input.value.trim();
    if (!text) return;
    this.input.value = "";
    if (!(await this.chat.say(text))) this.input.value ||= text;
  }

  draw() {
    const { stored, live, heard, problem, voice, isOpen, isBusy, isPreparing } = this.chat;
    if (this.isNewTrace(stored))
      fill(this.past, stored && turnsOf(stored, (index) => index > 0 && index === stored.trace.length - 1));
    const turn = ({ caller, agent, doing }) =>
      h(
        ".turn",
        caller && bubble("caller", caller),
        agent && bubble("agent", agent),
        (doing || !voice) && h("p.hint.working", doing),
      );
    const listening =
      voice &&
      note(
        "info",
        isPreparing
          ? t("Speech models are loading…", "Загружаются модели речи…")
          : t("The microphone is on. Speak.", "Микрофон включён. Говорите."),
      );
    fill(
      this.present,
      (heard ?? [live]).filter(Boolean).map(turn),
      listening,
      problem && note("bad", problem),
      stored?.end_reason && this.ending(stored),
      !this.chat.id && !live && !voice && this.invitation(),
    );
    this.input.disabled = this.send.disabled = Boolean(voice) || (!isOpen && !isBusy);
    this.hangUp.hidden = !isOpen && !voice;
    this.speak.hidden = Boolean(voice);
    this.drawValues();
    requestAnimationFrame(() => this.scroll());
  }

  /** To the end, unless a long timeline would then push the last reply out of sight. */
  scroll() {
    const reply = this.chat.live ? null : this.past.querySelector(".turn:last-child .bubble.agent");
    this.log.scrollTop = reply && !this.present.firstChild ? reply.offsetTop - 50 : this.log.scrollHeight;
  }

  invitation() {
    return empty(
      t("Ready when you are", "Можно начинать"),
      t(
        "This agent may send a request as soon as the call starts or ends.",
        "Этот агент может отправить запрос в самом начале или в конце разговора.",
      ),
      button(t("Start the conversation", "Начать разговор"), () => this.begin("start"), "primary", {
        "data-focus": "",
      }),
    );
  }

  ending(stored) {
    return h(
      ".row.ended",
      endingBadge(stored.end_reason),
      h("a", { href: url`/history/${stored.id}` }, t("Open in the history", "Открыть в истории")),
      button(t("Make it a scenario", "Сделать сценарием"), () => makeScenario(stored), "link"),
    );
  }

  drawValues() {
    const { values, stored } = this.chat;
    const names = this.draft.entries("variables").map((entry) => entry.name);
    const shown = (name) => {
      const value = values.get(name) ?? null;
      if (value === null) return h("span.muted", "—");
      return h(value === this.before?.get(name) ? "span" : "span.changed", String(value));
    };
    const listed = names.length > MOST_LISTED ? names.filter((name) => values.has(name)) : names;
    if (!this.areNewValues(JSON.stringify([[...values], stored?.results]))) return;
    fill(
      this.values,
      valuesCard(t("Results", "Результаты"), stored?.results ?? []),
      card(
        t("Variables", "Переменные"),
        listed.length ? pairs(listed.map((name) => [name, shown(name)])) : h("p.muted", t("None yet.", "Пока нет.")),
      ),
    );
    this.before = new Map(values);
  }

  startingValues() {
    const given = this.draft.panels.get("given");
    const names = ["call.from", ...this.draft.entries("variables").map((entry) => entry.name)];
    for (const name of Object.keys(given)) if (!names.includes(name)) delete given[name];
    const input = (name) =>
      valueInput(
        this.draft,
        given,
        name,
        name === "call.from" ? { label: t("Caller's number", "Номер звонящего") } : {},
      );
    const about = t(
      "What is known before the call. They apply when you start again.",
      "То, что известно до звонка. Применятся, когда вы начнёте заново.",
    );
    return h(
      "details.card",
      h("summary", t("Starting values", "Начальные значения")),
      h(".stack.tight", h("p.hint", about), names.map(input)),
    );
  }
}
