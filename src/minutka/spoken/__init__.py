"""A caller's words as typed values, and values as words, in Russian and English. No model and no I/O."""

from minutka.spoken.amounts import hear_integer, hear_number
from minutka.spoken.choices import hear_choice
from minutka.spoken.consent import hear_yes_no
from minutka.spoken.digits import digits_were_said, hear_digits
from minutka.spoken.emails import hear_email
from minutka.spoken.hearing import Hearing, Locale
from minutka.spoken.moments import hear_date, hear_time
from minutka.spoken.phones import hear_phone, is_country, normalise_phone, phone_was_said
from minutka.spoken.pronunciation import pronounce
from minutka.spoken.utter import pronounce_digits, pronounce_phone
from minutka.spoken.writing import write_date, write_phone, write_time

__all__ = [
    "Hearing",
    "Locale",
    "digits_were_said",
    "hear_choice",
    "hear_date",
    "hear_digits",
    "hear_email",
    "hear_integer",
    "hear_number",
    "hear_phone",
    "hear_time",
    "hear_yes_no",
    "is_country",
    "normalise_phone",
    "phone_was_said",
    "pronounce",
    "pronounce_digits",
    "pronounce_phone",
    "write_date",
    "write_phone",
    "write_time",
]
