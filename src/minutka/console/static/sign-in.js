// /login and /setup. The server inlines this after lib/language.js.

const isSetup = location.pathname === "/setup";
const query = new URLSearchParams(location.search);
const byId = (id) => document.getElementById(id);

const texts = {
  language: otherLanguage,
  title: isSetup ? t("Welcome", "Добро пожаловать") : t("Sign in", "Вход"),
  lead: isSetup
    ? t("Choose the owner's password: 10 characters or more.", "Придумайте пароль владельца: не короче 10 знаков.")
    : "",
  "password-label": t("Password", "Пароль"),
  "again-label": t("The same again", "Ещё раз"),
  submit: isSetup ? t("Save and go on", "Сохранить и продолжить") : t("Sign in", "Войти"),
  help: isSetup
    ? ""
    : t(
        "No password yet, or forgot it? On the server, “minutka password” prints a link that sets a new one.",
        "Нет пароля или забыли его? Команда «minutka password» на сервере выдаст ссылку для нового.",
      ),
};
for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
byId("language").onclick = switchLanguage;
byId("again-field").hidden = !isSetup;
byId("password").autocomplete = isSetup ? "new-password" : "current-password";

const problems = {
  401: t("The password is wrong.", "Неверный пароль."),
  403: t(
    "This link is used or has expired. “minutka password” prints a new one.",
    "Ссылка использована или устарела. Новую выдаст команда «minutka password».",
  ),
  422: t("The password needs at least 10 characters.", "В пароле должно быть не меньше 10 знаков."),
  429: t("Too many attempts. Wait a minute.", "Слишком много попыток. Подождите минуту."),
};

function nextPage() {
  const next = URL.parse(query.get("next") ?? "/", location.origin);
  return next?.origin === location.origin ? next.href : "/";
}

async function submit() {
  const password = byId("password").value;
  if (isSetup && password !== byId("again").value) return t("The two passwords differ.", "Пароли не совпадают.");
  const response = await fetch(isSetup ? "/api/setup" : "/api/session", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(isSetup ? { password, token: query.get("token") ?? "" } : { password }),
  }).catch(() => null);
  if (!response?.ok) return problems[response?.status] ?? t("The server does not answer.", "Сервер не отвечает.");
  location.replace(isSetup ? "/welcome" : nextPage());
  return "";
}

document.querySelector("form").onsubmit = async (event) => {
  event.preventDefault();
  byId("problem").textContent = await submit();
};
