"""Splits pasted text into commands and their words, as bash or Windows' cmd would. Nothing is run or expanded."""

import re

from minutka.importing.messages import Note

VARIABLE = "\ue000{}\ue001"
"""How a shell variable stands in a word."""

_DOLLAR = r"\$(?:\{(?P<braced>\w+)\}|(?P<bare>[A-Z_][A-Z0-9_]*+(?![a-z])|[a-z_]\w*+(?![=\w])))"
_SUBSHELL = r"(?P<subshell>\$\()"
_PIECE = re.compile(
    r"(?P<joint>[\\`](?:[ \t]++(?:#[^\n]*+)?)?\n|\\\Z)|(?P<space>[ \t\u00a0]+|\\ +(?=[-'\"]))"
    r"|(?P<end>\n|;|&&|&(?=\s|\Z)|\|[^\n]*)"
    r"|'(?P<single>[^']*)'|\$'(?P<ansi>(?:[^'\\]|\\.)*+)'|\"(?P<double>(?:[^\"\\]|\\.)*+)\""
    rf"|\\(?P<escaped>.)|(?P<open>['\"])|{_SUBSHELL}|{_DOLLAR}|(?P<plain>[^\s'\"\\$;&|`]+|.)",
    re.DOTALL,
)
_IN_DOUBLE = re.compile(rf"\\(?P<escaped>[\"\\$`\n])|{_SUBSHELL}|{_DOLLAR}")
_IN_ANSI = re.compile(rb"\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|(.))", re.DOTALL)
_ANSI_LETTERS = dict(zip(b"abefnrtv\\'\"?", b"\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))
_NOISE = re.compile(r"\A(?:\s*+(?:#|```)[^\n]*+)*+|```\s*\Z")
_IS_CMD = re.compile(r"\A\s*curl(?:\.exe)? [^\n']*?(?: \^\"| \^ *\n)")
_CMD_PIECE = re.compile(r'(\\*)"|[^\\"\s&]+|\\+|.', re.DOTALL)


def commands(text: str) -> list[list[str]]:
    """Raises Note."""
    text = _NOISE.sub("", re.sub("\r\n?", "\n", text))
    if re.search(r"\s-[\w-]+ [“‘«]|curl [“‘«]", text):
        raise Note("curly_quotes")
    found: list[list[str]] = []
    for words in _cmd_commands(text) if _IS_CMD.match(text) else _bash_commands(text):
        words = words[1:] if words[:1] in (["$"], [">"]) else words
        if words and words[0].lower() in ("curl", "curl.exe"):
            found.append(words[1:])
        elif words and found and re.match("-|https?://", words[0]):  # a line that lost its backslash
            found[-1] += words
    return found


def _bash_commands(text: str) -> list[list[str]]:
    found: list[list[list[str]]] = [[]]
    at, in_word = 0, False
    while piece := _PIECE.match(text, at):
        at, kind = piece.end(), piece.lastgroup
        if kind == "plain" and not in_word and piece[0].startswith("#"):
            at = text.find("\n", at) % (len(text) + 1)
        elif kind in ("space", "end"):
            in_word = False
            found += [[]] if kind == "end" else []
        elif kind != "joint":
            found[-1] += [] if in_word else [[]]
            found[-1][-1].append(_meaning(piece))
            in_word = True
    return [["".join(word) for word in words] for words in found]


def _meaning(piece: re.Match[str]) -> str:
    kind = piece.lastgroup or ""
    text = piece[kind]
    match kind:
        case "open":
            raise Note("open_quote", sign=text)
        case "subshell":
            raise Note("subshell", text=text)
        case "braced" | "bare":
            return VARIABLE.format(text)
        case "double":
            return _IN_DOUBLE.sub(_meaning, text)
        case "ansi":
            return _IN_ANSI.sub(_ansi_escape, text.encode()).decode(errors="replace")
    return "" if kind == "escaped" and text == "\n" else text


def _ansi_escape(escape: re.Match[bytes]) -> bytes:
    hexadecimal, octal, short, long, letter = escape.groups()
    if hexadecimal or octal:
        return bytes([int(hexadecimal, 16) if hexadecimal else int(octal, 8) % 256])
    if short or long:
        return chr(min(int(short or long, 16), 0x10FFFF)).encode(errors="replace")
    return bytes([_ANSI_LETTERS[letter[0]]]) if letter[0] in _ANSI_LETTERS else escape[0]


def _cmd_commands(text: str) -> list[list[str]]:
    """cmd takes out the carets, and then curl's own runtime reads quotes and backslashes."""
    text = re.sub(r'\^ *\n(\n?)|\^(.)|("[^"\n]*")', lambda m: m[1] or m[2] or m[3] or "", text)
    found: list[list[list[str]]] = [[[]]]
    quoted = False
    for piece in _CMD_PIECE.finditer(text):
        if (slashes := piece[1]) is not None:
            found[-1][-1].append("\\" * (len(slashes) // 2) + '"' * (len(slashes) % 2))
            quoted ^= len(slashes) % 2 == 0
        elif quoted or not (piece[0].isspace() or piece[0] == "&"):
            found[-1][-1].append(piece[0])
        elif piece[0] in "&\n":
            found.append([[]])
        else:
            found[-1].append([])
    if quoted:
        raise Note("open_quote", sign='"')
    return [["".join(word) for word in words if word] for words in found]
