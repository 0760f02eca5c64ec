"""Words of spelled e-mail addresses."""

from minutka.spoken.lexicon import listed

AT_SIGNS = listed("at собака собачка эт")
MARKS = {
    word: mark
    for mark, words in {
        ".": "dot period point точка",
        "_": "underscore подчеркивание",
        "-": "dash hyphen minus дефис тире минус",
        "+": "plus плюс +",
    }.items()
    for word in words.split()
}
NO_NAMES = listed("look looked looking online website site page available bought found ordered working")
PARTS_OF_NAMES = listed("mail e a i а и в с к у э")
SILENT = listed("нижнее sign знак")
_NAMES = """эй:a би:b си:c ди:d эф:f джи:g эйч:h аш:h ай:i джей:j кей:k ка:k эл:l эль:l эм:m эн:n оу:o пи:p пэ:p кью:q
    ар:r эр:r эс:s ти:t тэ:t ви:v вэ:v даблю:w икс:x уай:y игрек:y зет:z зед:z бэ:b дэ:d гэ:g цэ:c
    джимейл:gmail джимэйл:gmail джимайл:gmail гмейл:gmail гмайл:gmail яндекс:yandex мейл:mail мэйл:mail майл:mail
    рамблер:rambler аутлук:outlook хотмейл:hotmail яху:yahoo айклауд:icloud инбокс:inbox лист:list бк:bk
    ру:ru ком:com нет:net орг:org инфо:info"""
LATIN_NAMES = dict(pair.split(":") for pair in _NAMES.split())
_SOUNDS = "a b v g d e zh z i y k l m n o p r s t u f kh ts ch sh shch - y - e yu ya"
TRANSLITERATION = {ord("а") + index: sound.strip("-") for index, sound in enumerate(_SOUNDS.split())}
# Letters that people write in Latin in more than one way, and the other way for each.
OTHER_TRANSLITERATION = TRANSLITERATION | str.maketrans(
    {"й": "i", "х": "h", "ц": "c", "щ": "sch", "ю": "iu", "я": "ia", "ы": "i", "ж": "j"}
)
