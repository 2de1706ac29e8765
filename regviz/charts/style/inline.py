"""LaTeX between dollar signs as markup, which sets one line of symbols with one level of scripts."""

import re
import unicodedata
from functools import lru_cache

from regviz.charts.style.markup import upright
from regviz.errors import InputError
from regviz.language import tr

_MAX_LENGTH, _MAX_GROUPS = 500, 40  # so that no formula can exhaust the stack
_THIN_SPACE = "\u2009"
_TOKEN = re.compile(r"\\(?:text[a-z]*|operatorname)\s*\{[^{}\\]*\}|\\[A-Za-z]+|\\.|\S")
_PLAIN = re.compile(r"(?:[^_^\\]|[_^](?:\{[^{}_^\\]*\}|[^{}_^\\]))*")  # markup that needs no converting
_FUNCTIONS = "sin cos tan tanh exp log ln min max arg argmin argmax det sup inf lim Pr".split()  # noqa: SIM905
_COMMANDS = {
    **dict.fromkeys(("left", "right", "big", "Big", "displaystyle", "limits", "!"), ""),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), "\u00a0"),
    **{name: f"\u2009{upright(name)}\u2009" for name in _FUNCTIONS},
    **{sign: upright(sign) for sign in "{}_%&#"},
    **{"top": "T", "sum": "Σ", "sim": "∼", "epsilon": "ε", "phi": "φ", "prime": "′", "mid": "\u00a0|\u00a0"},
}
_ACCENTS = {"hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307"}
_FACES = {"mathbf": "BOLD", "boldsymbol": "BOLD", "bm": "BOLD", "mathcal": "SCRIPT", "mathbb": "DOUBLE-STRUCK"}
_RELATION = re.compile(r"([=<>≤≥≠≈∈∉∼∝≡→←⊂⊆])")
_SIGN = re.compile(r"(?<=[^\s(\[=<>≤≥≠≈∈∼→←,])([-+−±×])")


class _Unfit(Exception):
    """The formula cannot be set on one line. The argument is the piece to blame, if there is one."""


@lru_cache(maxsize=1024)
def inline_markup(formula: str) -> str:
    """Return the LaTeX as markup. Raises InputError for what only a displayed formula can show."""
    if _PLAIN.fullmatch(formula):
        return formula
    try:
        if len(formula) > _MAX_LENGTH or formula.count("{") > _MAX_GROUPS:
            raise _Unfit
        tokens = _TOKEN.findall(formula)[::-1]
        text = _row(tokens, is_script=False)
        if tokens:
            raise _Unfit("}")
    except (_Unfit, RecursionError) as unfit:
        piece = unfit.args[0] if isinstance(unfit, _Unfit) and unfit.args else formula[:60]
        raise InputError(
            tr("{text} cannot be set inside a line. Mend it, or move it to formulas.", text=piece)
        ) from None
    return re.sub(r"(?<![\w)])\u2009|\u2009(?![^\W_])", "", text).strip()


def _row(tokens: list[str], is_script: bool) -> str:
    """Return the markup up to a closing brace or the end, popping its tokens from the stack."""
    text = ""
    while tokens and tokens[-1] != "}":
        if tokens[-1] in "_^":
            if is_script:
                raise _Unfit
            text = text.removesuffix(_THIN_SPACE) + _script(tokens)
            continue
        item = _item(tokens, is_script)
        text += item if is_script else _spaced(item, text)
    return text


def _script(tokens: list[str]) -> str:
    """Return the subscript or superscript whose sign is on top of the stack."""
    sign = tokens.pop()
    script = _item(tokens, is_script=True)
    word = unicodedata.normalize("NFKC", script)
    is_word = word.isascii() and word.isalpha() and script == upright(word) and (len(word) > 1 or word == "T")
    return f"{sign}{{{word if is_word else script}}}"  # markup sets the words of a script upright anyway


def _spaced(item: str, before: str) -> str:
    """Return the item with the spaces that it takes after this text."""
    is_binary_sign = before and len(item) == 1 and _SIGN.match(before[-1] + item, 1)
    if is_binary_sign or _RELATION.fullmatch(item):
        return f" {item} "
    return ", " if item == "," else item


def _item(tokens: list[str], is_script: bool) -> str:
    """Return the markup of the next symbol, group or command, popping its tokens from the stack."""
    if not tokens or tokens[-1] in "}_^":
        raise _Unfit
    token = tokens.pop()
    if token == "{":
        text = _row(tokens, is_script)
        if not tokens:
            raise _Unfit
        tokens.pop()
        return text
    if not token.startswith("\\"):
        return token
    return _command(token, tokens, is_script)


def _command(token: str, tokens: list[str], is_script: bool) -> str:
    """Return the markup of a command, popping its arguments from the stack."""
    name = token[1:]
    if token.endswith("}") and len(token) > 2:
        return upright(token.partition("{")[2][:-1])
    if name in _COMMANDS:
        return _COMMANDS[name]
    if name in ("mathrm", "mathsf"):
        return re.sub("[A-Za-z]+", lambda word: upright(word[0]), _item(tokens, is_script))
    if name in _FACES:
        return "".join(_in_face(letter, _FACES[name]) for letter in _item(tokens, is_script))
    if name in _ACCENTS:
        accented = _item(tokens, is_script)
        letter, script = accented[:1], accented[1:]
        if not letter or script[:1] not in ("", "_"):
            raise _Unfit
        return letter + _ACCENTS[name] + script
    if name in ("frac", "tfrac", "dfrac"):
        quotient = f"{_bracketed(_item(tokens, is_script))}/{_bracketed(_item(tokens, is_script))}"
        is_factor = tokens and re.fullmatch(r"[^-+=<>,)\]}]+", tokens[-1]) and not _RELATION.match(_symbol(tokens[-1]))
        return f"({quotient})" if is_factor else quotient
    if name == "sqrt" and tokens[-1:] != ["["]:
        return "√" + _bracketed(_item(tokens, is_script))
    if name != "sqrt" and (symbol := _symbol(token)) and unicodedata.category(symbol)[0] != "M":
        return symbol
    raise _Unfit(token)


def _symbol(command: str) -> str:
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol(command)
    return chr(int(code, 16)) if code else ""


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"(?:[\d.]+|\w[\u0300-\u0308]?)(?:[_^]\{[^{}]*\})*", text) else f"({text})"


def _in_face(letter: str, face: str) -> str:
    kind = re.sub("^(?:LATIN|GREEK) | LETTER", "", unicodedata.name(letter, ""))
    for name in (f"MATHEMATICAL {face} {kind}", f"{face} {kind}"):  # a few, such as ℋ and ℝ, are older
        try:
            return unicodedata.lookup(name)
        except KeyError:
            continue
    return letter
