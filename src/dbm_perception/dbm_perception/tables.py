"""CSV files that people read and write, as spreadsheets open and save them."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from dbm_perception.errors import DbmError

_SEPARATORS = ",;\t|"
_MAX_ROWS_ABOVE_HEADER = 20
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NV|[A-Z/0]+[!?])")
# A spreadsheet runs text that starts like this, unless an apostrophe stands before it.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("#") and not _SPREADSHEET_ERROR.fullmatch(cells[0])


def _column_names(line: str, separator: str) -> list[str]:
    return [name.strip().lower() for name in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _find_header(text: io.StringIO, required: Collection[str], path: Path) -> tuple[int, str, list[str]]:
    """The header is the first row that has the required columns, under one of the separators."""
    missing = set(required)
    for number, line in zip(range(1, _MAX_ROWS_ABOVE_HEADER + 2), text, strict=False):
        for separator in _SEPARATORS:
            names = _column_names(line, separator)
            missing = min(missing, set(required) - set(names), key=len)
            if not missing:
                doubled = sorted(name for name in set(names) if name and names.count(name) > 1)
                if doubled:
                    raise DbmError(f"{path}: the column '{doubled[0]}' stands twice")
                return number, separator, names
    raise DbmError(f"{path}: the header lacks the column {', '.join(sorted(missing))} (needs {','.join(required)})")


def read_table(path: Path, required: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row that is not empty: its line number, and its trimmed cells by lower-case column name."""
    try:
        decoded = from_bytes(path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    except OSError as error:
        raise DbmError(f"{path}: {error.strerror}") from error
    if decoded is None:
        raise DbmError(f"{path}: not a text file; save it as CSV in UTF-8")
    text = io.StringIO(str(decoded), newline=None)
    try:
        header_line, separator, names = _find_header(text, required, path)
        rows = csv.reader(text, delimiter=separator, skipinitialspace=True)
        for row in rows:
            cells = [_unguarded(cell.strip()) for cell in row]
            if not any(cells) or _is_comment(cells):
                continue
            line = header_line + rows.line_num
            if any(cells[len(names) :]):
                raise DbmError(f"{path}, line {line}: {len(cells)} cells under {len(names)} columns")
            record = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
            for name in required:
                if not record[name]:
                    raise DbmError(f"{path}, line {line}: '{name}' is empty")
            yield line, record
    except csv.Error as error:
        raise DbmError(f"{path}: not a CSV file: {error}") from error


@contextmanager
def table_writer(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Iterable[object]], object]]:
    """Gives a function that writes one row. Text stays text in a spreadsheet, and `read_table` gives it back."""
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        writer.writerow(columns)
        yield lambda row: writer.writerow(map(_guarded, row))


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with table_writer(path, columns) as write_row:
        for row in rows:
            write_row(row)
