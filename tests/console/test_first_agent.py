"""From an empty server to a result in the history, by clicking and typing alone."""

import re

import pytest
from playwright.async_api import expect
from support.console import answer_dialog, press, running_console, saved, say, type_keys, watched_page
from support.scripted_model import Call

from minutka.server.settings import ServerSettings
from minutka.settings import Settings

pytestmark = pytest.mark.browser
PASSWORD = "длинный пароль"


async def test_the_order_status_agent_is_built_tried_and_found(browser, api, model, tmp_path):
    api.answers["/status"] = {"data": [{"status": "в пути", "warehouse": "Север-7"}]}
    api.answers["/orders/482915/delivery"] = {"date": "5 марта"}
    model.jobs["Поздоровайся"] = "Добрый день!"
    model.script = [
        "Назовите телефон.",
        [Call("STATUS_REQUEST", {"номер_заказа": "482915"})],
        [Call("DELIVERY_REQUEST", {"номер_заказа": "482915", "телефон": "79161234567"})],
        "Заказ {status}, доставка {deliveryDate}.",
    ]
    async with (
        running_console(ServerSettings(Settings(data=tmp_path))) as client,
        watched_page(browser, client, signed_in=False, locale="ru-RU") as page,
    ):
        await first_run(page, await client.service.access.setup_token(), f"{model.url}/v1")
        await add_variables(page)
        await add_status_request(page, api)
        await add_delivery_request(page, api)
        await write_instruction(page)

        await page.get_by_role("link", name="Разговор", exact=True).click()
        await expect(page.locator(".bubble.agent")).to_contain_text("Назовите номер заказа")
        await say(page, "Заказ 482915", "Назовите телефон")
        await say(page, "8 916 123-45-67", "Заказ в пути, доставка")
        await expect(page.locator(".timeline").last).to_contain_text("DELIVERY_REQUEST HTTP 200")
        await expect(page.locator("aside .pairs")).to_contain_text("79161234567")
        await press(page, "Положить трубку")
        await expect(page.get_by_role("link", name="Открыть в истории")).to_be_visible()

        await press(page, "Опубликовать")
        await expect(page.get_by_role("dialog")).to_be_visible()
        await press(page, "Опубликовать")
        await expect(page.locator(".heading")).to_contain_text("Версия 1")

        await page.get_by_role("link", name="История", exact=True).click()
        await page.get_by_label("Поиск").fill("999999")
        await expect(page.get_by_text("Ничего не найдено")).to_be_visible()
        await page.get_by_label("Поиск").fill("482915")
        await page.locator("tbody a").click()
        await expect(page.get_by_text("Заказ 482915: в пути", exact=True)).to_be_visible()

    assert api.to("/status")[-1].json == {"orders": ["482915"]}
    assert api.received[-1].query == [("phone", "79161234567")]
    assert "Север-7" not in model.all_it_read


async def first_run(page, token, model_url):
    await page.goto(f"/setup?token={token}")
    await page.get_by_label("Пароль").fill(PASSWORD)
    await page.get_by_label("Ещё раз").fill(PASSWORD)
    await page.keyboard.press("Enter")
    await page.get_by_label("Поставщик").select_option("other")
    await page.get_by_label("Адрес").fill(model_url)
    await press(page, "Проверить модель")
    await expect(page.get_by_text("«Добрый день!»")).to_be_visible()
    await press(page, "Использовать эту модель")
    await expect(page.get_by_text("Сохранено")).to_be_visible()
    await press(page, "Новый агент")
    await answer_dialog(page, "Статус заказа")


async def add(page, button, name):
    await press(page, button)
    await answer_dialog(page, name)
    await expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


async def add_variables(page):
    await page.get_by_role("link", name="Переменные").click()
    for name, description in (("номер_заказа", "Шестизначный номер заказа"), ("телефон", "Номер телефона")):
        await add(page, "Добавить переменную", name)
        await page.get_by_label("Описание переменной").fill(description)


async def add_status_request(page, api):
    await page.get_by_role("link", name="Запросы к внешним сервисам").click()
    await add(page, "Добавить запрос", "STATUS_REQUEST")
    await page.get_by_label("Фраза перед выполнением запроса", exact=True).fill("Минутку, проверяю.")
    await page.get_by_label("Метод").select_option("POST")
    await page.get_by_label("URL").fill(f"{api.url}/status")
    await page.get_by_label("Тело запроса").fill('{"orders": ["{номер_заказа}"]}')
    await page.get_by_label("номер_заказа", exact=True).fill("482915")
    await press(page, "Отправить пробный запрос")
    await press(page, "Всё равно отправить")
    await expect(page.get_by_role("button", name="Разрешить 127.0.0.1")).to_be_visible()
    assert not api.received
    await press(page, "Разрешить 127.0.0.1")
    await press(page, "Всё равно отправить")
    await expect(page.locator(".shown")).to_contain_text("Север-7")
    await page.get_by_role("button", name=re.compile("^status")).click()
    await page.get_by_label("Показать модели").check()
    await press(page, "Готово")
    await expect(page.locator(".shown")).to_have_text('{"data":[{"status":"в пути"}]}')
    await expect(page.get_by_label("Контроль токенов")).to_have_value("data.0.status")
    assert len(api.received) == 1


async def add_delivery_request(page, api):
    await add(page, "Добавить запрос", "DELIVERY_REQUEST")
    await page.get_by_label("URL").fill(f"{api.url}/orders/{{номер_заказа}}/delivery")
    await press(page, "+ Добавить параметр")
    await type_keys(page, "phone\t{тел\n")
    await page.get_by_label("телефон", exact=True).fill("79161234567")
    await press(page, "Отправить пробный запрос")
    await page.get_by_role("button", name=re.compile("^date")).click()
    await page.get_by_role("dialog").get_by_label("Переменная", exact=True).fill("deliveryDate")
    await press(page, "Готово")
    await expect(page.locator(".preview")).to_contain_text('deliveryDate"5 марта"')


async def write_instruction(page):
    await page.get_by_role("link", name="Результаты").click()
    await add(page, "Добавить результат", "итог")
    await page.get_by_label("Что записать").fill("Заказ {номер_заказа}: {status}")
    await page.get_by_role("link", name="Инструкция").click()
    await page.get_by_label("Приветствие").fill("Здравствуйте! Назовите номер заказа.")
    instruction = page.get_by_label("Инструкция", exact=True)
    await instruction.fill("1. Получить номер заказа.\n2. Получить номер телефона.\n3. Узнать статус через ")
    await type_keys(page, "ST\n.\n4. Узнать дату через DEL\n.\n5. Сказать: «Заказ {st\n, доставка {deliv\n».")
    await saved(page)
    await expect(page.locator("mark.request")).to_have_text(["STATUS_REQUEST", "DELIVERY_REQUEST"])
    await expect(page.locator(".steps")).to_contain_text("сказать «Заказ {status}, доставка {deliveryDate}")
