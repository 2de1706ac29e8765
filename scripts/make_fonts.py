"""Cut the bundled fonts down to what regviz shows. Run it after adding Chinese text or a new symbol.

It reads Inter and Noto Sans CJK from Debian's fonts-inter and fonts-noto-cjk, and STIX Two Math from ziamath.
The subsets get names of their own, as the Open Font License asks of modified fonts.
"""

from importlib.resources import files
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from regviz.view.export.pdf_text import MATH_LETTERS, PRIVATE_CODES

ROOT = Path(__file__).parent.parent
SYSTEM = Path("/usr/share/fonts/opentype")
LATIN = [*range(0x20, 0x180), *range(0x370, 0x460), *range(0x2010, 0x2060), *range(0x2070, 0x20A0), 0x2212]
SYMBOLS = [
    *range(0x300, 0x309),  # accents, as in a lesson's \hat\beta
    *range(0x2100, 0x2150),
    *range(0x2190, 0x21AA),
    *range(0x2200, 0x22F2),
    *range(0x25A0, 0x25D0),
    0x2713,
    0x27E8,
    0x27E9,
]


def used_characters() -> list[int]:
    paths = [
        *(ROOT / "regviz").rglob("*.py"),
        *ROOT.glob("resources/**/*.toml"),
        *ROOT.glob("resources/**/*.json"),
    ]
    return sorted({ord(letter) for path in paths for letter in path.read_text(encoding="utf-8")})


def common_chinese() -> list[int]:
    """GB 2312's punctuation and its 3,755 everyday characters, for lecturers' lessons and column names."""
    rows = [0xA1, 0xA3, *range(0xB0, 0xD8)]
    text = b"".join(bytes([row, cell]) for row in rows for cell in range(0xA1, 0xFF)).decode("gb2312", "ignore")
    return [ord(letter) for letter in text]


def add_private_codes(font: TTFont) -> None:
    """Give each mathematical letter its second code, through which a PDF can say what it means."""
    glyphs = font.getBestCmap()
    aliases = {code: glyphs[letter] for letter, code in PRIVATE_CODES.items() if letter in glyphs}
    for table in font["cmap"].tables:
        if table.isUnicode():
            table.cmap.update(aliases)


def cut(font: TTFont, characters: list[int], family: str, style: str = "Regular") -> None:
    options = subset.Options(hinting=False, layout_features=["kern"], name_IDs=[0, 13, 14], desubroutinize=True)
    options.drop_tables += ["MATH", "BASE", "VORG", "vhea", "vmtx", "FFTM"]
    if family == "Regviz Math":  # without these, Qt sets an accent by the height of its letter
        options.drop_tables += ["GPOS", "GDEF"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=characters)
    cutter.subset(font)
    add_private_codes(font)
    postscript = f"{family.replace(' ', '')}-{style}"
    for number, name in {1: family, 2: style, 3: postscript, 4: f"{family} {style}", 6: postscript}.items():
        font["name"].setName(name, number, 3, 1, 0x409)
    if "CFF " in font:
        font["CFF "].cff.fontNames = [postscript]
    # One line height for all, so that a symbol or a Chinese word does not push lines apart.
    ascent, descent = (round(share * font["head"].unitsPerEm) for share in (0.97, 0.25))
    metrics = font["OS/2"]
    font["hhea"].ascent = metrics.sTypoAscender = metrics.usWinAscent = ascent
    font["hhea"].descent = metrics.sTypoDescender = -descent
    font["hhea"].lineGap = metrics.sTypoLineGap = 0
    metrics.usWinDescent = descent
    metrics.usWeightClass = 700 if style == "Bold" else 400
    font.recalcTimestamp = False
    font.save(ROOT / "resources" / "fonts" / f"{postscript}.{'otf' if 'CFF ' in font else 'ttf'}")


if __name__ == "__main__":
    used = used_characters()
    chinese = [code for code in used + common_chinese() if 0x2E80 <= code <= 0xFFEF and not 0xE000 <= code < 0xF900]
    cut(TTFont(SYSTEM / "inter/Inter-Regular.otf"), LATIN, "Regviz Sans")
    cut(TTFont(SYSTEM / "inter/Inter-SemiBold.otf"), LATIN, "Regviz Sans", "Bold")
    cut(
        TTFont(str(files("ziamath") / "fonts/STIXTwoMath-Regular.ttf")),
        LATIN + SYMBOLS + MATH_LETTERS + used,
        "Regviz Math",
    )
    cut(TTFont(SYSTEM / "noto/NotoSansCJK-Regular.ttc", fontNumber=2), chinese, "Regviz Han")
