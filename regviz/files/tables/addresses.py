"""A spreadsheet's names for its cells, such as B7."""


def column_number(letters: str) -> int:
    """Returns its number, counted from 1."""
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(letters.upper()[::-1]))


def address(line: int, position: int) -> str:
    letters = ""
    while position >= 0:
        letters = chr(ord("A") + position % 26) + letters
        position = position // 26 - 1
    return f"{letters}{line}"
