"""The account of what a table lost on its way to a fit: the columns set aside, and the rows and lines left out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from regviz.files.tables.columns import Column, find_column
from regviz.files.tables.kinds import MAX_LEVELS
from regviz.files.tables.roles import Roles, can_be_category
from regviz.files.tables.source import listed, shortened, typed
from regviz.language import later, tr
from regviz.model.samples.data import AsideReason, Data, LeftOut, RowReason, TableChoices

Skipped = Counter[RowReason]

_MOST_NAMES = 4  # for each reason, in the one line
_REASONS: dict[AsideReason | RowReason, str] = {
    "index": later("row index"),
    "label": later("names or codes"),
    "many-levels": later("over {limit} levels"),
    "empty": later("no values"),
    "mostly-missing": later("mostly missing"),
    "constant": later("never varies"),
    "not-chosen": later("not chosen"),
    "missing": later("missing value"),
    "other-class": later("other classes"),
    "hidden": later("hidden in the sheet"),
    "summary": later("totals or means"),
    "skipped-line": later("comments or repeated headers"),
}


def in_words(reason: AsideReason | RowReason) -> str:
    return tr(_REASONS[reason], limit=MAX_LEVELS)


def account(roles: Roles, choices: TableChoices, gaps: Mapping[Column, int], skipped: Skipped) -> tuple[LeftOut, ...]:
    """`gaps` counts each column's missing cells. A row with several is counted under each of its columns."""
    by_user = [find_column(roles.columns, name) for name in choices.skip]
    entries = []
    for column in roles.columns:
        if roles.of(column) == "aside" and not column.is_empty:
            reason = "not-chosen" if column in by_user else roles.why_aside(column)
            remedy = _remedy(column) if reason == "mostly-missing" and choices.all_inputs else None
            entries.append(LeftOut(reason, column.key, remedy=remedy, is_asked=bool(choices.x) or column in by_user))
    for column, rows in sorted(gaps.items(), key=lambda gap: -gap[1]):
        if rows:
            entries.append(LeftOut("missing", column.key, rows, _remedy(column) if column in roles.x else None))
    return (*entries, *(LeftOut(reason, rows=rows) for reason, rows in skipped.items() if rows))


def _remedy(column: Column) -> str | None:
    """NA among words often means "none", which is a level."""
    helps = column.has_levels and column.marks and can_be_category(column)
    return f"--category {typed(column.key)}" if helps else None


def described(entry: LeftOut) -> str:
    """Returns one entry as a line of its own."""
    name, reason = shortened(entry.column or ""), in_words(entry.reason)
    if entry.rows is None:
        text = tr("column {name}: {reason}", name=name, reason=reason)
    elif entry.column is None:
        text = f"{_rows(entry.rows)}: {reason}"
    else:
        text = tr("{rows} with no value in {names}", rows=_rows(entry.rows), names=_name(entry))
    return (
        tr("{entry}; {option} takes marks such as NA as a level", entry=text, option=entry.remedy)
        if entry.remedy
        else text
    )


def left_out_line(data: Data) -> str:
    """Returns one sentence on what was left out, or "". It does not tell users of columns that they left out."""
    entries = [entry for entry in data.left_out or () if not entry.is_asked]
    parts = [*_row_parts(entries, data.source.dropped_rows if data.source else 0), *_column_parts(entries)]
    return tr("Left out: {parts}.", parts=tr("; ").join(parts)) if parts else ""


def _row_parts(entries: Sequence[LeftOut], incomplete_rows: int) -> Iterator[str]:
    if gaps := [entry for entry in entries if entry.reason == "missing"]:
        names = [f"{_name(gap)} ({gap.rows:,})" if len(gaps) > 1 else _name(gap) for gap in gaps]
        yield tr("{rows} with no value in {names}", rows=_rows(incomplete_rows), names=_some(names))
    for entry in entries:
        if entry.column is None and entry.rows:
            yield tr("{what} ({reason})", what=_rows(entry.rows), reason=in_words(entry.reason))


def _column_parts(entries: Sequence[LeftOut]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for entry in entries:
        if entry.rows is None:
            by_reason[entry.reason].append(_name(entry))
    for reason, names in by_reason.items():
        yield tr("{what} ({reason})", what=_some(names), reason=in_words(reason))


def _name(entry: LeftOut) -> str:
    """A bare number would read as a count."""
    name = shortened(entry.column or "", 30)
    return tr("column {number}", number=name) if name.isdigit() else name


def _some(names: Sequence[str]) -> str:
    if len(names) <= _MOST_NAMES:
        return listed(names)
    shown = _MOST_NAMES - 1
    return tr("{names} and {count} more", names=listed(names[:shown]), count=len(names) - shown)


def _rows(count: int) -> str:
    return tr("1 row") if count == 1 else tr("{count:,} rows", count=count)
