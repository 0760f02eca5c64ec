// The console's language. Each text is written where it is used, in both languages.

export const language = localStorage.getItem("language") ?? (navigator.language.startsWith("ru") ? "ru" : "en");
export const t = (english, russian) => (language === "ru" ? russian : english);
export const otherLanguage = t("Русский", "English");
document.documentElement.lang = language;

export function switchLanguage() {
  localStorage.setItem("language", t("ru", "en"));
  location.reload();
}
