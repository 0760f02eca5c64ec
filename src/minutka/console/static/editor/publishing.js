// The list of a draft's mistakes, and publishing a draft that has none.

import { post, url } from "../lib/api.js";
import { dialog, inform } from "../lib/dialogs.js";
import { h, later, note } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { toast } from "../lib/toast.js";
import { labelOf } from "./labels.js";
import { scenarioGate } from "./scenarios.js";
import { difference } from "./versions.js";

export function mistakeList(draft) {
  const link = ({ section, entry, key, line }) => {
    const isInForm = draft.view.entries && (entry || key);
    const href = draft.path + (!isInForm ? "/yaml" : entry ? url`/${section}/${entry}` : "/instruction");
    const label = isInForm
      ? [entry, key && labelOf(section, key)].filter(Boolean).join(" · ")
      : `YAML${line ? `:${line}` : ""}`;
    return h("a", { href: href + (isInForm && key ? `#field-${key}` : "") }, label);
  };
  return h(
    ".stack.tight",
    draft.view.mistakes.map((mistake) => note("bad", h("span", link(mistake), `: ${mistake.message}`))),
  );
}

export const showMistakes = (draft) => inform(t("Fix these first", "Сначала исправьте ошибки"), mistakeList(draft));

export async function publish(draft) {
  await draft.saved();
  await draft.reload(true);
  const { mistakes, revision, published, secrets, secrets_used: used, tokens } = draft.view;
  if (mistakes.length) return showMistakes(draft);
  const unset = used.filter((name) => !secrets.includes(name));
  const closed = new AbortController();
  const gate = scenarioGate(draft, closed.signal);
  const content = [
    h(
      "p",
      t(
        "New calls will get this draft. Calls in progress finish as they began.",
        "Новые разговоры пойдут по этому черновику. Текущие закончатся по-старому.",
      ),
    ),
    unset.length > 0 && note("warn", t("Secrets with no value: ", "Секреты без значения: "), unset.join(", ")),
    tokens.length > 0 &&
      note(
        "warn",
        t("A key is written in the open in: ", "Ключ записан открытым текстом в: "),
        [...new Set(tokens.map((one) => one.entry))].join(", "),
      ),
    gate.element,
    published && later(difference(draft, published)),
  ];
  const act = async (cancelled) => {
    cancelled.onabort = () => closed.abort();
    await gate.passed();
    cancelled.throwIfAborted();
    return post(`${draft.path}/publish`, { revision }).finally(() => draft.reload().catch(() => {}));
  };
  const done = await dialog({
    title: t("Publish", "Публикация"),
    content,
    wide: true,
    action: t("Publish", "Опубликовать"),
    act,
  });
  closed.abort();
  if (done) toast(t(`Version ${done.version} takes calls now.`, `Версия ${done.version} принимает звонки.`));
  return done;
}
