"""What the runtime says on its own account. The Russian ones give the agent no gender."""

from enum import Enum

from minutka.agent.definition import Language


class Phrase(Enum):
    HELLO = ("Hello!", "Здравствуйте!")
    WAIT = ("One moment.", "Минутку.")
    GOODBYE = ("Goodbye!", "Всего доброго!")
    TRANSFERRING = ("Let me transfer you.", "Соединяю, оставайтесь на линии.")
    ANYTHING_ELSE = ("Is there anything else I can help with?", "Могу ещё чем-то помочь?")
    SAY_AGAIN = ("Could you say that again, please?", "Повторите, пожалуйста.")
    NOT_UNDERSTOOD = ("Sorry, I didn't catch that.", "Извините, не получилось разобрать.")
    DO_NOT_KNOW = ("I'm afraid I don't have that information.", "К сожалению, таких сведений у меня нет.")
    TROUBLE = ("Sorry, I'm having technical trouble.", "Извините, у меня технические неполадки.")
    GIVE_UP = ("I'm sorry, I can't help with this now.", "К сожалению, сейчас помочь не получится.")
    TOO_LONG = ("I'm sorry, I have to end this conversation.", "К сожалению, мне нужно завершить разговор.")
    PARTIAL = ("So far I have {}, which is not the whole number.", "Пока записано {}, это не весь номер.")
    SCALE = ("It has to be a number from {} to {}.", "Нужно число от {} до {}.")
    WHICH = ("Do you mean {}?", "Уточните, пожалуйста: {}?")
    OPTIONS = ("The options are: {}.", "Есть такие варианты: {}.")
    ONE_OPTION = ("The only option is {}. Does that suit you?", "Есть один вариант: {}. Вам подходит?")
    MORE_OPTIONS = ("There are others too.", "Есть и другие.")
    NO_MORE_OPTIONS = ("There are no others.", "Других вариантов нет.")
    PICK = ("Which one suits you?", "Какой вам подходит?")
    READ_BACK = ("Let me check: {}. Is that right?", "Давайте проверим: {}. Всё верно?")
    GO_AHEAD = ("Shall I go ahead?", "Подтверждаете?")
    YES_OR_NO = ("Please answer yes or no.", "Ответьте, пожалуйста, да или нет.")
    WHAT_TO_CHANGE = ("What would you like to change?", "Что нужно изменить?")
    ALREADY_SENT = ("The earlier request was already sent.", "Прежний запрос уже отправлен.")
    SEND_ANOTHER = ("I can send another.", "Могу отправить ещё один.")
    LEFT_AS_IS = ("All right, I'll leave it as it is.", "Хорошо, оставляю как есть.")
    CALLED_OFF = ("All right, I won't go ahead with it.", "Хорошо, ничего не отправляю.")
    TAKE_YOUR_TIME = ("Of course, take your time.", "Конечно, я подожду.")
    DONE = ("Your request has gone through.", "Ваш запрос выполнен.")
    NOT_FOUND = ("Unfortunately, nothing was found.", "К сожалению, ничего не найдено.")
    FAILED = ("Unfortunately, the request didn't go through.", "К сожалению, выполнить запрос не удалось.")
    TIMED_OUT = ("Sorry, our system is not responding.", "Извините, система не отвечает.")
    UNKNOWN = (
        "Sorry, I could not confirm that your request went through.",
        "Извините, не удалось подтвердить, что ваш запрос выполнен.",
    )
    CALL_LATER = ("Please contact us again later. Goodbye!", "Пожалуйста, свяжитесь с нами позже. До свидания!")
    TRY_AGAIN = ("Shall I try again?", "Попробовать ещё раз?")
    YES = ("yes", "да")
    NO = ("no", "нет")
    OR = ("or", "или")

    def spoken_in(self, language: Language, *details: str) -> str:
        return self.value[language == "ru"].format(*details)
