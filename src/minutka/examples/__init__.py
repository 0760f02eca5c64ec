"""Example agents, and the small shop and clinic APIs that they talk to."""

from pathlib import Path

DEFAULT_PORT = 8765
NAMES = ("order-status", "order-status-ru", "clinic", "confirm-delivery")
STARTING_VARIABLES = {"confirm-delivery": {"name": "Anna", "order": "482915"}}
HINTS = {
    "order-status": "Try order 482915 with the phone 202 555 0143, in your own words.",
    "order-status-ru": "Попробуйте заказ 482915 и телефон 8 916 123-45-67.",
    "clinic": "Запишитесь на любой день, а потом отмените запись по тому же телефону.",
    "confirm-delivery": "You are Anna, and the shop is calling you. Confirm the delivery, or move it.",
}


def source(name: str, port: int = DEFAULT_PORT) -> str:
    text = Path(__file__).with_name(f"{name}.yaml").read_text(encoding="utf-8")
    return text.replace(f"127.0.0.1:{DEFAULT_PORT}", f"127.0.0.1:{port}")
