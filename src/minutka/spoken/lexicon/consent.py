"""Ways to say yes and no. The longest phrase wins, so «да нет» is not read as «да»."""

from minutka.spoken.lexicon import listed
from minutka.spoken.lexicon.talk import HESITATIONS, POLITENESS

_YES = """yes|yeah|yea|yep|yup|ya|yah|y|aye|sure|ok|okay|alright|all right|right|correct|exactly|absolutely
|definitely|certainly|of course|indeed|confirm|confirmed|agree|agreed|fine|perfect|great|good|excellent|wonderful
|true|affirmative|go ahead|go for it|do it|please do|book it|proceed|works|will work|will do|uh huh|mhm|mm hmm
|you got it|no problem|no problems|not a problem|no worries|no objection|no objections|no doubt|why not|don't mind
|do not mind|for sure|deal|no changes|yes i do|yes i did|yes i would|yes i am|yes it does|that's it|you bet|i do
|i'd like that|suits me|spot on|да|ага|угу|конечно|верно|правильно|точно|именно|хорошо|ладно|ок|окей|давай|давайте
|подтверждаю|согласен|согласна|согласны|подходит|подойдет|устраивает|устроит|отлично|прекрасно|замечательно|супер
|разумеется|естественно|безусловно|годится|идет|пойдет|договорились|хочу|можно|записывай|записывайте|оформляйте
|бронируйте|отправляйте|все так|так и есть|не против|не возражаю|не вопрос|без проблем|нет проблем|нет возражений
|возражений нет|почему бы и нет|почему бы нет|почему нет|почему и нет"""
_NO = """no|nope|nah|n|negative|wrong|incorrect|never|no way|not really|not at all|not quite|not exactly|not now
|not yet|don't|do not|don't think so|rather not|yeah no|uh uh|no need|disagree|no good|not interested|нет|не|неа
|не а|нету|да нет|да не|да нет наверное|да нет конечно|нет конечно|конечно нет|конечно же нет|точно нет|неверно
|неправильно|не надо|не нужно|не стоит|не хочу|не так|не то|не совсем|не сейчас|ни в коем случае|ни за что|против
|отказываюсь|передумал|передумала|пока нет|лучше не надо|давайте не будем|не будем|да не надо|да не нужно"""
_UNSURE = """maybe|perhaps|probably|possibly|guess|suppose|not sure|not certain|don't know|do not know|dunno|no idea
|no clue|don't understand|don't remember|don't care|think|wait|hold on|hang on|if|unless|or|almost|mostly|depends
|whatever|i'm good|i'm fine|i'm ok|i'm okay|ok so|okay so|может|возможно|наверное|наверно|вроде|кажется|не знаю
|не уверен|не уверена|не помню|не понял|не поняла|не понимаю|ли|подождите|погодите|стоп|подумаю|подумать|если|или
|почти|скорее|вряд|да ладно|да ну|да уж|да ты что|да вы что|да что вы|все равно|не важно|не слышу|не расслышал
|не расслышала|да не знаю"""


def _phrases(text: str) -> list[tuple[str, ...]]:
    return [tuple(phrase.split()) for phrase in text.split("|")]


# A yes right after "not" or «не» is a no.
_NEGATED = [
    (negation, *phrase)
    for negation in ("not", "isn't", "doesn't", "don't", "won't", "не")
    for phrase in (*_phrases(_YES), ("work",))
    if len(phrase) == 1
]
_EMPHATIC = [(word, "not") for word in ("absolutely", "definitely", "certainly")] + [("of", "course", "not")]
ANSWERS: dict[tuple[str, ...], bool | None] = (
    dict.fromkeys(_NEGATED + _EMPHATIC + _phrases(_NO), False)
    | dict.fromkeys(_phrases(_YES), True)
    | dict.fromkeys(_phrases(_UNSURE), None)
)
WEIGHTLESS = (
    HESITATIONS
    | POLITENESS
    | listed("""oh well so that that's thats it it's its is are all this sounds seems looks i i'm i'd
        me for to with very much just really quite totally would will be that'll you're everything everything's
        and thing a lot sir ma'am все это я мы мне меня нас нам вы вполне совершенно абсолютно полностью большое
        очень же уж и а вот тогда""")
)
# A yes followed by one of these has a condition or a change in it.
RESERVATIONS = listed("""but though although however except only actually instead change make not don't can't
        cancel bye goodbye rather но только хотя однако кроме лучше вместо поменяйте измените исправьте отмените
        не ошиблись""")
