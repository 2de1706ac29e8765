"""The symbols in a PDF are made to search and copy as the letters that a reader would type.

Qt tells a PDF viewer what a glyph means only if its code is below U+10000, and the mathematical italic and bold letters
lie above. So the bundled font also gives each a code for private use, which Qt does write, and which is replaced here.
"""

import re
import unicodedata

MATH_LETTERS = [*range(0x1D400, 0x1D468), *range(0x1D49C, 0x1D4B6), *range(0x1D538, 0x1D552), *range(0x1D6A8, 0x1D71C)]
# They are two apart, because Qt abbreviates a run of consecutive codes.
PRIVATE_CODES = {letter: 0xE100 + 2 * index for index, letter in enumerate(MATH_LETTERS)}

_ITALIC_H = 0x210E
_MEANINGS = {
    **{code: unicodedata.normalize("NFKC", chr(letter)) for letter, code in PRIVATE_CODES.items()},
    _ITALIC_H: "h",
    ord("\t"): " ",  # they share a glyph, and Qt names the lower code
}
_CHARACTER_MAP = re.compile(rb"beginbfrange\n[<>\[\]0-9A-F \n]*endbfrange")
_CODES_OF_A_RANGE = re.compile(rb"(?m)(?<=^<....> <....> ).*")
_CODE = re.compile(rb"[0-9A-F]{4}")


def _meaning(code: re.Match[bytes]) -> bytes:
    letter = _MEANINGS.get(int(code[0], 16))
    return code[0] if letter is None or ord(letter) > 0xFFFF else b"%04X" % ord(letter)


def with_plain_letters(pdf: bytes) -> bytes:
    """Return Qt's PDF with its character maps mended. No length changes, so its table of offsets stays right."""

    def mended(character_map: re.Match[bytes]) -> bytes:
        return _CODES_OF_A_RANGE.sub(lambda codes: _CODE.sub(_meaning, codes[0]), character_map[0])

    return _CHARACTER_MAP.sub(mended, pdf)
