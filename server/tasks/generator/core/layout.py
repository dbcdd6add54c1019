"""Puts a scene's tables, inputs and answer on sheets, and writes drawn data into them."""

from collections import defaultdict
from typing import Any

from spreadsheet_formula_env.server.evaluator import Table, Workbook
from spreadsheet_formula_env.server.evaluator.model.addresses import address, column_letters, quote_sheet
from spreadsheet_formula_env.server.tasks.generator.core.bystanders import add_bystanders, heading
from spreadsheet_formula_env.server.tasks.generator.core.fields import NUMBER_ROLES
from spreadsheet_formula_env.server.tasks.generator.core.question import Question
from spreadsheet_formula_env.server.tasks.generator.core.scene import BY_HEADER, EASY, WARM_UP, Scene
from spreadsheet_formula_env.server.tasks.generator.core.tables import Column, Matrix, TablePlan
from spreadsheet_formula_env.server.tasks.generator.core.terms import Row, Unsuited
from spreadsheet_formula_env.server.tasks.generator.vocabulary.extras import RUN_ONS
from spreadsheet_formula_env.server.tasks.grid import Display

Place = tuple[int, int]
_TITLES = ("{}", "{} report", "{} - working copy", "{} (do not sort)", "{} overview")


def _area(first: Place, last: Place) -> str:
    return f"{address(*first)}:{address(*last)}"


def _caption(column: Column) -> str:
    if column.display in ("date", "time", "datetime"):
        return "When"
    return "Figures" if column.field.role in NUMBER_ROLES else "Details" if column.field.pool else ""


class Layout:
    """From left to right: the main table, the other tables, the inputs and the answer."""

    def __init__(self, scene: Scene, question: Question) -> None:
        self.scene, self.question = scene, question
        self.target: Place = (1, 1)
        self.fill_range = ""
        self.names: dict[str, str] = {}
        self.displays: dict[str, dict[str, Display]] = defaultdict(dict)
        self._labels: dict[str, dict[Place, str]] = defaultdict(dict)
        self._extents: dict[str, Place] = {}
        self._heading = question.label
        add_bystanders(scene, question)
        if scene.level != WARM_UP:
            self._heading = heading(scene, question)
        beside = question.over.columns if question.over and not question.across else []
        if any(column.header == self._heading for column in beside):
            self._heading = ""  # Two columns must not share a name.
        main = scene.main
        self._two_rows = (
            bool(main.columns)
            and not main.across
            and not scene.domain.real_rows
            and (
                any(isinstance(column, Matrix) and column.captions for column in main.columns)
                or scene.chance(0, 0.08, 0.25)
            )
        )
        self._tables = [table for table in scene.tables if table.columns]
        self._name_sheets()
        self._place()
        scene.addresses.target = self.target
        scene.addresses.heading_row = question.over.top if question.over else 0
        self._excel_tables = self._as_excel_table() if scene.chance(0, 0.08, 0.12) else {}
        self._blank = {sheet: self._template(sheet) for sheet in self._extents}

    @property
    def target_cell(self) -> str:
        return address(*self.target)

    def _name_sheets(self) -> None:
        scene, question, main = self.scene, self.question, self.scene.main
        beside = question.across or question.under
        home = beside.table if beside else question.over
        # A column's letter would not say which sheet it is on.
        movable = bool(main.columns) and home is not main and scene.naming in BY_HEADER
        main.away = movable and (main.away or scene.chance(0, 0.1, 0.25))
        if home:
            home.away = False
        plain_name = scene.chance(0.4) and not scene.domain.real_rows
        target = "Summary" if main.away else "Sheet1" if plain_name else main.title
        scene.addresses.sheet = target
        scene.addresses.copied = bool(question.over or question.across)
        scene.addresses.copied_both_ways = bool(question.over and question.across)
        for table in self._tables:
            table.sheet = table.title if table.away else target
        names = [target, *(table.sheet for table in self._tables if table.away)]
        if len(set(names)) < len(names):
            raise Unsuited
        self._extents[target] = (1, 1)

    def _place(self) -> None:
        scene, question, sheet = self.scene, self.question, self.scene.addresses.sheet
        top = left = 1
        if scene.chance(0, 0.25, 0.45):
            top, left = scene.pick((3, 1), (3, 1), (2, 1), (4, 1), (3, 2), (2, 2))
            if top > 2 or left == 1:
                self._label(sheet, (1, left), scene.pick(*_TITLES).format(scene.main.title))
        inputs_first = bool(scene.inputs) and scene.chance(0, 0.25, 0.3)
        if inputs_first:
            top = self._place_panel(top, left) + 1
        top += self._two_rows and not scene.main.away
        for table in self._tables:
            if table.away:
                self._place_table(table, 1 + (self._two_rows and table is scene.main), 1)
            else:
                left = self._place_table(table, top, left) + 2
        if self._two_rows:
            self._add_upper_headings(scene.main)
        if not inputs_first and self._place_panel(top, left) > top:
            left += 3
        if question.spills:
            for offset, text in enumerate(self._heading.split("|")):
                self._label(sheet, (top, left + offset), text)
            self.target = (top + 1, left)

    def _place_table(self, table: TablePlan, top: int, left: int) -> int:
        """Returns the last column that it takes."""
        question, offset = self.question, 0
        table.top, table.left = top, left
        for column in table.columns:
            column.offset = offset
            offset += column.width
            body = table.place(1, column.offset), table.place(table.lines, offset - 1)
            if isinstance(column, Matrix):
                heads = _area(table.place(0, column.offset), table.place(0, offset - 1))
                self._display(table.sheet, heads, column.heads.display)
            else:
                self._label(table.sheet, table.place(0, column.offset), column.header)
            self._display(table.sheet, _area(*body), column.display)
            if column is question.across and question.over:
                self.target, self.fill_range = body[0], _area(*body)
            elif column is question.across or column is question.under:
                self.target = table.place(table.lines + 1, column.offset)
                self._label(table.sheet, table.place(table.lines + 1, 0), self._heading)
                if column is question.across:
                    self.fill_range = _area(self.target, table.place(table.lines + 1, offset - 1))
        if table is question.over and not question.across:
            self._label(table.sheet, table.place(0, offset), self._heading)
            self.target = table.place(1 + table.skip, offset)
            self.fill_range = _area(self.target, table.place(table.lines, offset))
            if table.examples:
                worked = _area(table.place(1, offset), table.place(table.skip, offset))
                self._display(table.sheet, worked, question.display)
            offset += 1
        corner = table.place(table.lines, offset - 1)
        self._reach(table.sheet, corner)
        return corner[1]

    def _add_upper_headings(self, table: TablePlan) -> None:
        """A second row of headings: captions over groups of columns, or long headings broken in two."""
        headers = [column.header.rpartition(" ") for column in table.columns]
        lower = [last for _, _, last in headers]
        breaks = any(first for first, _, _ in headers) and len(set(lower)) == len(lower)
        breaks = breaks and not self.question.spills and self.scene.chance(0.4)
        previous = ""
        for column, (first, _, last) in zip(table.columns, headers, strict=True):
            above = table.place(-1, column.offset)
            if isinstance(column, Matrix):
                self._label(table.sheet, above, "" if column.captions else column.header or "Figures")
            elif breaks:
                self._label(table.sheet, above, first)
                self._label(table.sheet, table.place(0, column.offset), last)
            elif (caption := _caption(column) or previous or "Record") != previous:
                self._label(table.sheet, above, previous := caption)

    def _place_panel(self, top: int, left: int) -> int:
        """The inputs, and a single answer under them. Returns the first row that is left free."""
        scene, question, sheet = self.scene, self.question, self.scene.addresses.sheet
        named = scene.difficulty > EASY and scene.chance(0.1)
        for cell in scene.inputs:
            cell.row, cell.column = top, left + 1
            self._label(sheet, (top, left), cell.header)
            self._display(sheet, _area((top, left + 1), (top, left + 1)), cell.display)
            self._reach(sheet, (top, left + 1))
            words = cell.header.title().split()
            if named and len(words) > 1 and all(word.isalpha() for word in words):
                cell.name = "_".join(words)
                self.names[cell.name] = f"{quote_sheet(sheet)}!${column_letters(left + 1)}${top}"
            top += 1
        if not (question.over or question.across or question.under or question.spills):
            self._label(sheet, (top, left), self._heading)
            self.target = (top, left + 1)
            top += 1
        return top

    def _as_excel_table(self) -> dict[str, Table]:
        """Makes the main table an Excel table, so that formulas can name its columns."""
        question, main = self.question, self.scene.main
        headers = [column.header for column in main.columns] + [self._heading] * (question.over is main)
        # Filled sideways, a column's name slides to the next one, which a range with `$` does not.
        if (
            not main.columns
            or main.across
            or main.gaps
            or self._two_rows
            or question.across
            or len(set(headers)) < len(headers)
        ):
            return {}
        if not all(header.replace(" ", "").isalpha() for header in headers):
            return {}
        main.name = "".join(filter(str.isalpha, main.title.title())) + "Table"
        return {
            main.name: Table(main.sheet, _area(main.place(0, 0), main.place(main.lines, len(headers) - 1)))
        }

    def _label(self, sheet: str, place: Place, text: str) -> None:
        if text:
            self._labels[sheet][place] = text
        self._reach(sheet, place)

    def _display(self, sheet: str, area: str, display: Display | None) -> None:
        if display:
            self.displays[sheet][area] = display

    def _reach(self, sheet: str, place: Place) -> None:
        height, width = self._extents.get(sheet, place)
        self._extents[sheet] = (max(height, place[0]), max(width, place[1]))

    def _template(self, sheet: str) -> list[list[Any]]:
        height, width = self._extents[sheet]
        columns: list[list[Any]] = [[None] * height for _ in range(width)]
        for (row, column), text in self._labels[sheet].items():
            columns[column - 1][row - 1] = text
        return columns

    def workbook(self, sheet: Row) -> Workbook:
        sheets = {name: [column.copy() for column in columns] for name, columns in self._blank.items()}
        for table in self._tables:
            columns = sheets[table.sheet]
            for column in table.columns:
                if not isinstance(column, Matrix):
                    cells = column.untidy(sheet) if column.untidy else sheet.all(column)
                    _write(columns, table, column.offset, cells, column is table.run_on)
                    continue
                for up, heads in enumerate(filter(None, (column.heads, column.captions)), 1):
                    for index, head in enumerate(sheet.all(heads)):
                        columns[table.left + column.offset + index - 1][table.top - up] = head
                for index, line in enumerate(zip(*sheet.values.get(column, ()), strict=True)):
                    _write(columns, table, column.offset + index, list(line))
            for record, example in enumerate(sheet.all(table.examples) if table.examples else (), 1):
                down, along = table.place(record, table.width)
                columns[along - 1][down - 1] = None if example == "" else example
        columns = sheets[self.scene.addresses.sheet]
        for cell in self.scene.inputs:
            columns[cell.column - 1][cell.row - 1] = sheet[cell]
        return Workbook.from_columns(sheets, self.names, self._excel_tables)


def _write(
    columns: list[list[Any]], table: TablePlan, offset: int, values: list[Any], runs_on: bool = False
) -> None:
    cells = values.copy()
    for gap in reversed(table.gaps):
        cells.insert(gap, RUN_ONS[gap % len(RUN_ONS)] if runs_on else None)
    if table.across:
        for index, cell in enumerate(cells):
            columns[table.left + index][table.top + offset - 1] = cell
    else:
        columns[table.left + offset - 1][table.top : table.top + len(cells)] = cells
