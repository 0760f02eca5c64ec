// The instruction, with the steps that the runtime understood beside it.

import { card, fill, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { form } from "./form.js";

const SAMPLE = t(
  "1. Get the order number.\n2. Look it up with STATUS_REQUEST.\n3. Say: “Your order is {status}.”",
  "1. Получить номер заказа.\n2. Узнать статус с помощью STATUS_REQUEST.\n3. Сказать: «Ваш заказ {status}».",
);

function steps(draft) {
  const { steps: rows, plan_problem: problem } = draft.view;
  if (!rows)
    return h(
      "p.muted",
      t("The steps appear once the mistakes are fixed.", "Шаги появятся, когда ошибки будут исправлены."),
    );
  if (!rows.length) {
    const text = t(
      "With no numbered steps, the model leads the call, which needs a capable one. Steps look like this:",
      "Без пронумерованных шагов разговор ведёт модель, и она должна быть сильной. Шаги выглядят так:",
    );
    return [
      h("p.muted", text),
      h("pre", SAMPLE),
      /^\s*\d+[.)]/m.test(draft.view.entries.agent[0].fields.instruction) && h("p.hint", problem),
    ];
  }
  const row = ([step, depth, text], index) =>
    h(
      "li",
      h("span.step", step === rows[index - 1]?.[0] ? "" : step),
      h("span", { style: { paddingLeft: `${depth}em` } }, text),
    );
  const mode =
    draft.view.entries.agent[0].fields.mode?.toLowerCase() ?? (draft.view.has_embedded_model ? "steps" : "model");
  const ledByModel = t(
    "The model leads this call, and may depart from the steps. To have them followed exactly, set “Who leads the call” under “More settings”.",
    "Разговор ведёт модель, и она может отступать от шагов. Чтобы они выполнялись строго, измените «Кто ведёт разговор» в разделе «Дополнительно».",
  );
  return [h("ol.steps", rows.map(row)), mode === "model" && h("p.hint", ledByModel)];
}

export default function instructionTab(draft) {
  const understood = draft.watch(h(".stack"), (element) => fill(element, steps(draft)));
  return h(
    ".beside",
    card(null, form(draft, "agent")),
    h("aside", card(t("What the agent understood", "Что понял агент"), understood)),
  );
}
