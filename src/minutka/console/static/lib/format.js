// Numbers, times and the server's codes, in words.

import { badge } from "./dom.js";
import { language, t } from "./language.js";

export const number = (value, digits = 0) => value.toLocaleString(language, { maximumFractionDigits: digits });
export const moment = (iso) => new Date(iso).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
export const day = (date) => date.toLocaleDateString(language, { day: "numeric", month: "short" });

export function duration(seconds) {
  if (seconds === null || seconds === undefined) return "—";
  if (seconds >= 90) return `${number(seconds / 60, 1)}\u00a0${t("min", "мин")}`;
  return seconds < 1 ? `${number(seconds * 1000)}\u00a0${t("ms", "мс")}` : `${number(seconds, 1)}\u00a0${t("s", "с")}`;
}

export function size(bytes) {
  if (bytes < 1000) return `${bytes}\u00a0${t("B", "Б")}`;
  return bytes < 1e6
    ? `${number(bytes / 1e3, 1)}\u00a0${t("kB", "кБ")}`
    : `${number(bytes / 1e6, 1)}\u00a0${t("MB", "МБ")}`;
}

export const ENDINGS = {
  completed: [t("Completed", "Завершён"), "good"],
  goodbye: [t("Said goodbye", "Попрощался"), "good"],
  transfer: [t("Transferred", "Переведён"), "info"],
  hangup: [t("Hung up", "Положил трубку"), ""],
  idle: [t("Went silent", "Замолчал"), ""],
  silence: [t("Said nothing", "Молчал"), ""],
  stopped: [t("Server stopped", "Сервер остановлен"), "warn"],
  missed: [t("Missed", "Пропущен"), "warn"],
  timeout: [t("Request timed out", "Таймаут запроса"), "bad"],
  failed: [t("Failed", "Сбой"), "bad"],
  limit: [t("Too long", "Слишком долгий"), "warn"],
  busy: [t("Busy", "Занято"), "warn"],
  no_answer: [t("No answer", "Нет ответа"), "warn"],
  not_connected: [t("Not connected", "Нет соединения"), "warn"],
  open: [t("In progress", "Идёт"), "info"],
};
export const ending = (reason) => ENDINGS[reason ?? "open"] ?? [reason, ""];
export const endingBadge = (reason) => badge(...ending(reason));

export const CHANNELS = {
  console: t("Console", "Консоль"),
  browser: t("Microphone", "Микрофон"),
  phone: t("Incoming call", "Входящий звонок"),
  outbound: t("Outgoing call", "Исходящий звонок"),
  api: "API",
  openai: "OpenAI API",
};
export const channel = (name) => CHANNELS[name] ?? name;
