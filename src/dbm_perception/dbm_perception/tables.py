"""CSV files that people write, as spreadsheets save them."""

import csv
import io
from collections.abc import Collection, Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from dbm_perception.errors import DbmError

_SEPARATORS = ",;\t|"
_MAX_ROWS_ABOVE_HEADER = 20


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
            cells = [cell.strip() for cell in row]
            if not any(cells) or cells[0].startswith("#"):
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
