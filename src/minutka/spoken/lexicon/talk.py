"""The words around a value: fillers, lead-ins, corrections and refusals."""

from minutka.spoken.lexicon import inflected, listed

HESITATIONS = listed("uh uhh um umm er erm ah hm hmm mm э ээ эээ эм мм ммм хм ну так значит")
DIGIT_JOINERS = HESITATIONS | listed("dash hyphen then потом дальше далее затем тире дефис")
ANDS = listed("and и")
ORS = listed("or или либо")
POLITENESS = listed("please thanks thank you пожалуйста спасибо благодарю будьте добры")
PREPOSITIONS = listed("on at for in to the a an this next в во на к ко с со по эту этот это")

FILLERS = (
    HESITATIONS
    | POLITENESS
    | PREPOSITIONS
    | ANDS
    | inflected("номер телефон заказ код адрес вариант", "- а у")
    | listed("""oh well so ok okay yes yeah yep sure right alright hi hello it it's its is that that's be will would
        should i i'd i'll i'm we we'd we'll we're we are us me my our of like want need take let's lets let do go with
        say just make see there number phone cell mobile order code id email e mail address date time option please
        works sounds looks suits then fine good great about around total # №
        да ага угу хорошо ладно окей ок конечно вот а мой моя мое наш меня мне у нас нам я мы будет будем давайте давай
        можно хочу хотим хотел хотела бы нужно надо пусть тогда всего здравствуйте привет алло записывайте запишите
        пишите диктую сейчас секунду минутку почта почты электронная дата время мобильный сотовый такой примерно около
        подойдет подходит удобно устроит беру""")
)

NEGATIONS = listed("""not не кроме except вместо instead neither nor ни cannot can't don't won't couldn't isn't
    nothing never than least больше меньше более менее свыше""")
# "Any day but Friday".
EXCEPTING = listed("any anyone anybody anything anytime all everything day time")
# What may stand between a negation and the value that it refuses.
NEGATION_BRIDGES = PREPOSITIONS | listed("""of do make come it want need like take number order могу можем смогу сможем
    хочу надо нужно нужен нужна получится номер заказ free available able be there think sure прийти приехать подойти
    буду будет будем свободен свободна удобно подходит too very очень слишком""")
# A refusal after the value: "Thursday doesn't work", «в четверг не могу».
LATE_NEGATIONS = listed("не not doesn't won't isn't can't don't no")
LATE_BRIDGES = listed("is does will i we я мы мне нам уже точно никак")
SUITS = listed("""work good possible right correct ok okay suit available convenient могу можем смогу сможем получится
    подходит подойдет удобно надо нужно хочу выйдет устроит устраивает успею тот""")
REFUSALS = listed("неудобно нельзя занят занята неправильно неверно wrong busy")

CORRECTIONS = listed("""no nope sorry wait actually rather mean meant correction oops scratch нет ой вернее точнее стоп
    извините простите извини ошибся ошиблась лучше хотя подождите погодите заново сначала""")
CORRECTING_PAIRS = frozenset({("то", "есть"), ("make", "that"), ("make", "it"), ("не", "так"), ("start", "over")})
# These take a value back even when no other follows.
RETRACTIONS = listed("no oops scratch нет ой ошибся ошиблась стоп вернее точнее")
REPAIR_WORDS = CORRECTIONS | listed("not не то есть but over start instead")
# Between a whole number and a short one, these show that the short one is about it.
DOUBTS = (REPAIR_WORDS - {"but", "то", "есть"}) | ORS | listed("digit digits end ends цифра цифры конце")

CONJUNCTIONS = ANDS | ORS | listed("but then а но потом")

LAST = inflected("последн крайн", "ий яя ее юю его ему ей") | listed("last final latter")
NEXT_TO_LAST = inflected("предпоследн", "ий яя ее юю его ему ей") | listed("penultimate")
EARLIEST = listed("earliest soonest ранний раннее ближайший ближайшее")
LATEST = listed("latest поздний")
MIDDLE = listed("middle средний посередине")
NUMBERING = listed("number option choice номер вариант пункт # №")
ITEMS = NUMBERING | listed("one самый самое slot item окно слот время sounds")
AFTER_POSITION = FILLERS | ITEMS | REPAIR_WORDS | ORS | listed("seems из наверное")
