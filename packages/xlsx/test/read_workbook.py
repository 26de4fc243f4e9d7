"""Prints, as JSON, what openpyxl finds in each workbook that the arguments name."""

import json
import sys

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape


def read_value(cell):
    if cell.value is None:
        return None
    if cell.data_type == "f":
        return {"formula": cell.value}
    if cell.is_date:
        return {"time": cell.value.isoformat()}
    # openpyxl leaves the file format's _x000D_ escapes to its caller.
    return unescape(cell.value) if cell.data_type == "s" else cell.value


def read_sheet(path):
    (sheet,) = load_workbook(path).worksheets
    header, *rows = sheet.iter_rows()
    return {
        "header": [read_value(cell) for cell in header],
        "rows": [[read_value(cell) for cell in row] for row in rows],
        "formats": [[cell.number_format for cell in row] for row in rows],
        "boldRows": [row[0].row for row in [header, *rows] if any(cell.font.b for cell in row)],
        "widths": [sheet.column_dimensions[cell.column_letter].width for cell in header],
        "frozenAt": sheet.freeze_panes,
    }


json.dump([read_sheet(path) for path in sys.argv[1:]], sys.stdout)
