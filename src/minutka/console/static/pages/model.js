// Choosing the language model, and trying it first.

import { call, job } from "../lib/api.js";
import { button, fill, h, labelled, note, select } from "../lib/dom.js";
import { duration } from "../lib/format.js";
import { t } from "../lib/language.js";

const PROVIDERS = {
  embedded: {
    title: t("Built in: runs on this server, with no key", "Встроенная: работает на этом сервере, без ключа"),
    url: "",
    model: "",
  },
  ollama: { title: "Ollama", url: "http://localhost:11434/v1", model: "qwen3:4b-instruct" },
  vllm: { title: "vLLM", url: "http://localhost:8000/v1", model: "" },
  openai: { title: "OpenAI", url: "https://api.openai.com/v1", model: "gpt-4.1-mini" },
  gigachat: { title: "GigaChat", url: "https://gigachat.devices.sberbank.ru/api/v1", model: "GigaChat" },
  yandex: {
    title: "Yandex AI Studio",
    url: "https://llm.api.cloud.yandex.net/v1",
    model: "gpt://FOLDER/yandexgpt/latest",
  },
  other: { title: t("Another OpenAI-compatible service", "Другой сервис, совместимый с OpenAI"), url: "", model: "" },
};

export function modelForm(settings) {
  const isFixed = settings.fixed.includes("model");
  const address = h("input", { value: settings.model_url, placeholder: "https://…/v1", disabled: isFixed });
  const name = h("input", { value: settings.model, disabled: isFixed });
  const key = h("input", {
    type: "password",
    autocomplete: "new-password",
    disabled: isFixed,
    placeholder: settings.has_model_key ? t("Stored", "Сохранён") : "",
  });
  const remote = h(".stack", labelled(t("Address", "Адрес"), address), labelled(t("Key", "Ключ"), key));
  const about = h(
    "p.hint",
    t(
      "It is downloaded on first use (about 6 GB), and needs 5 GB of memory. Leave the name empty for the usual one.",
      "Скачается при первом использовании (около 6 ГБ), нужно 5 ГБ памяти. Оставьте название пустым, чтобы взять стандартную.",
    ),
  );
  const outcome = h(".notes", { role: "status" });
  const current = Object.keys(PROVIDERS).find((one) => PROVIDERS[one].url === (settings.model_url ?? "")) ?? "other";
  const provider = select(
    Object.entries(PROVIDERS).map(([one, { title }]) => [one, title]),
    current,
    { disabled: isFixed },
  );
  const fit = () => {
    remote.hidden = provider.value === "embedded";
    about.hidden = !remote.hidden;
  };
  provider.onchange = () => {
    [address.value, name.value, key.value] = [PROVIDERS[provider.value].url, PROVIDERS[provider.value].model, ""];
    fill(outcome);
    fit();
  };
  fit();

  function changes() {
    if (!remote.hidden && !address.value.trim())
      throw new Error(t("Enter the service's address.", "Укажите адрес сервиса."));
    return isFixed
      ? {}
      : { model_url: address.value, model: name.value.trim(), ...(key.value && { model_key: key.value.trim() }) };
  }

  const reporting = (action) => () =>
    action()
      .then(
        (text) => note("good", text),
        (error) => note("bad", error.message),
      )
      .then((shown) => fill(outcome, shown));
  const test = reporting(async () => {
    fill(
      outcome,
      note(
        "info",
        t(
          "Asking the model. A first download can take many minutes.",
          "Спрашиваем модель. Первая загрузка может занять много минут.",
        ),
      ),
    );
    const { text, seconds } = await job("/model/try", changes());
    const next = isFixed
      ? ""
      : t("\nTo switch to it, press “Use this model”.", "\nЧтобы перейти на неё, нажмите «Использовать эту модель».");
    return t(`It answered in ${duration(seconds)}: “${text}”`, `Ответила за ${duration(seconds)}: «${text}»`) + next;
  });
  const save = reporting(async () => {
    await call("PATCH", "/api/settings", changes());
    return t("Saved. New conversations use this model.", "Сохранено. Новые разговоры пойдут на этой модели.");
  });
  return h(
    ".stack",
    isFixed &&
      note(
        "info",
        t(
          "The server's environment sets the model (MINUTKA_MODEL_URL, MINUTKA_MODEL).",
          "Модель задана в окружении сервера (MINUTKA_MODEL_URL, MINUTKA_MODEL).",
        ),
      ),
    labelled(t("Provider", "Поставщик"), provider),
    remote,
    labelled(t("Model's name", "Название модели"), name),
    about,
    outcome,
    h(
      ".row",
      button(t("Test the model", "Проверить модель"), test),
      !isFixed && button(t("Use this model", "Использовать эту модель"), save, "primary"),
    ),
  );
}
