// Sends a trial request, and shows its response and what the model will see of it.

import { call, get, post } from "../lib/api.js";
import { dialog } from "../lib/dialogs.js";
import { badge, button, card, changes, fill, h, keepingFocus, note, pairs, whileBusy } from "../lib/dom.js";
import { duration, number, size } from "../lib/format.js";
import { t } from "../lib/language.js";
import { responseTree } from "./tree.js";
import { valueInput } from "./value-input.js";

const FAILURES = {
  not_sent: t(
    "The request was not sent. Check its address and values",
    "Запрос не отправлен. Проверьте адрес и значения",
  ),
  timeout: t("The service did not answer in time", "Сервис не ответил вовремя"),
  broken: t("The service's answer broke off", "Ответ сервиса оборвался"),
  status: t("The service refused", "Сервис вернул ошибку"),
};

export function trialPanel(draft, request) {
  const memory = `trial:${request}`;
  if (!draft.panels.has(memory)) draft.panels.set(memory, new Trial(draft, request));
  if (!draft.panels.has("samples")) draft.panels.set("samples", {});
  return draft.panels.get(memory).panel();
}

function askToWrite(sent) {
  return dialog({
    title: t("This request may change real data", "Этот запрос может изменить настоящие данные"),
    content: [
      h("pre", `${sent.method} ${sent.url}`, sent.body && `\n${sent.body}`),
      h(
        "p.hint",
        t(
          "If it only reads, say so under “More settings”, and you won't be asked.",
          "Если он только читает, отметьте это в разделе «Дополнительно», и вопроса не будет.",
        ),
      ),
    ],
    action: t("Send anyway", "Всё равно отправить"),
  });
}

class Trial {
  outcome = h(".stack");
  preview = h(".stack.tight.preview");

  constructor(draft, request) {
    Object.assign(this, { draft, request, path: `${draft.path}/trials` });
  }

  panel() {
    const submit = h("button.primary", { id: "send-trial" }, t("Send a trial request", "Отправить пробный запрос"));
    const onsubmit = (event) => (
      event.preventDefault(),
      whileBusy(
        submit,
        () => this.send(),
        (error) => this.fail(error),
      )
    );
    const inputs = h(".stack.tight");
    const isNew = changes();
    this.draft.watch(inputs, () => {
      const names = this.draft.entry("requests", this.request)?.samples ?? [];
      if (isNew(names.join())) keepingFocus(() => fill(inputs, names.map(this.sampleInput, this)));
      this.followEdits();
    });
    return h(
      "aside.trying",
      card(t("Try it", "Проверка запроса"), h("form.stack", { onsubmit }, inputs, submit), this.outcome),
    );
  }

  sampleInput(name) {
    const known = this.draft.entry("variables", name)?.fields;
    const placeholder = known?.example ?? known?.default ?? t("A sample value", "Пример значения");
    return valueInput(this.draft, this.draft.panels.get("samples"), name, { placeholder });
  }

  async send(mayWrite = false) {
    await this.draft.saved();
    const samples = this.draft.panels.get("samples");
    const { revision } = this.draft.view;
    const sent = await post(this.path, { request: this.request, samples, may_write: mayWrite });
    if (sent.asks) return (await askToWrite(sent)) && this.send(true);
    this.id = sent.id;
    this.previewed = revision;
    const tree = sent.id && responseTree(this.draft, this.request, `${this.path}/${sent.id}`, sent.top);
    fill(this.preview, sent.id && previewOf(sent.preview));
    this.followEdits();
    const status =
      sent.status &&
      h(".row", badge(`HTTP ${sent.status}`, sent.ok ? "good" : "bad"), h("span.muted", duration(sent.seconds)));
    fill(
      this.outcome,
      sent.url && h("p.code.muted", `${sent.method} ${sent.url}`),
      status,
      this.problem(sent),
      tree,
      tree && this.preview,
    );
  }

  fail(error) {
    this.id = null;
    fill(this.outcome, note("bad", error.message));
  }

  problem({ error, failure, id, private_host: host, unknown }) {
    if (host) {
      const text = t(
        `${host} is inside a private network, where requests go only with your permission.`,
        `${host} находится во внутренней сети. Туда запросы идут только с вашего разрешения.`,
      );
      return note(
        "warn",
        h("span", text),
        button(t(`Allow ${host}`, `Разрешить ${host}`), () => this.allow(host), "small"),
      );
    }
    const doubt = unknown && t(" It may have taken effect all the same.", " При этом он мог выполниться.");
    return error && (!id || unknown) && note("bad", FAILURES[failure] ?? FAILURES.not_sent, ` (${error}).`, doubt);
  }

  async allow(host) {
    const { allow_hosts: hosts } = await call("GET", "/api/settings");
    await call("PATCH", "/api/settings", { allow_hosts: [...hosts, host] });
    await this.send();
  }

  async followEdits() {
    if (!this.id || this.previewed === this.draft.view.revision) return;
    const [id, revision] = [this.id, (this.previewed = this.draft.view.revision)];
    const content = await get(`${this.path}/${id}/preview`).then(previewOf, (error) => note("warn", error.message));
    if (id === this.id && revision === this.previewed) fill(this.preview, content);
  }
}

function previewOf({ shown, shown_size: shownSize, size: whole, saved, error, objection }) {
  if (objection) return note("warn", t(...objection));
  const share = Math.min(shownSize / (whole || 1), 1);
  const nothing = h("span.badge.warn", t("not in this response", "нет в этом ответе"));
  return [
    saved.length > 0 && [
      h("h3", t("What is saved", "Что сохранится")),
      pairs(saved.map(([name, value]) => [name, value ?? nothing.cloneNode(true)])),
    ],
    h("h3", t("What the model sees", "Что увидит модель")),
    error && note("warn", error),
    h("pre.shown", { tabIndex: 0 }, shown || t("(nothing)", "(ничего)")),
    h(".meter", h("", { style: { width: `${share * 100}%` } })),
    h("p.hint", `${size(shownSize)} ${t("of", "из")} ${size(whole)} (${number(share * 100, 1)}%)`),
  ];
}
