"""Hidden workbooks keep what the sheet shows, and reach no case that only the reference's author decided."""

from datetime import date

import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from spreadsheet_formula_env.server.graders import grade
from spreadsheet_formula_env.server.tasks.importer.variation.statement import Statement

UNITS = [12, 40, 7, 25, 33, 19, 51, 8]
PRICES = [4.5, 2.25, 18, 3.1, 9.75, 6.4, 1.2, 7]
SHOPS = ["York", "Bath", "York", "Hull", "Bath", "York", "Hull", "Bath"]
RATES = {"York": 0.2, "Bath": 0.35, "Hull": 0.1}
DAYS = [
    date(2025, month, day)
    for month, day in zip((1, 2, 1, 3, 2, 1, 3, 2), (6, 3, 9, 4, 11, 20, 18, 27), strict=True)
]


def table(*columns):
    return [
        [f"Field {letter}" for letter in "ABCDEFG"[: len(columns)]],
        *map(list, zip(*columns, strict=True)),
    ]


# The sheet, the target, the reference, a sound answer that leans on what the sheet shows, and a wrong one.
SHOWN = {
    "constant within a group": (
        table(SHOPS, [RATES[shop] for shop in SHOPS], UNITS),
        "E2:E9",
        "=B2*C2",
        "=VLOOKUP(A2,A:B,2,0)*C2",
        '=SWITCH(A2,"York",0.2,"Bath",0.35,0.1)*C2',
    ),
    "equal to another": (
        table(UNITS, UNITS, PRICES),
        "E2",
        "=SUMPRODUCT(A2:A9,C2:C9)",
        "=SUMPRODUCT(B2:B9,C2:C9)",
        "=SUMPRODUCT(B2:B8,C2:C8)+56",
    ),
    "a typed product, read": (
        table(UNITS, PRICES, [a * b for a, b in zip(UNITS, PRICES, strict=True)]),
        "E2",
        "=SUM(C2:C9)",
        "=SUMPRODUCT(A2:A9,B2:B9)",
        "=SUM(C2:C8)+56",
    ),
    "a typed difference, passed by": (
        table(UNITS, PRICES, [a - b for a, b in zip(UNITS, PRICES, strict=True)]),
        "E2",
        "=SUM(A2:A9)-SUM(B2:B9)",
        "=SUM(C2:C9)",
        "=SUM(C2:C8)+1",
    ),
    "a typed balance": (
        table(UNITS, [sum(UNITS[: at + 1]) for at in range(8)]),
        "D3:D9",
        "=A3*2",
        "=(B3-B2)*2",
        "=(B3-B2)*2*(A$3=40)",
    ),
    "the month of a date": (
        table(DAYS, [f"{day:%b}" for day in DAYS], UNITS),
        "E2",
        "=SUMPRODUCT((MONTH(A2:A9)=2)*C2:C9)",
        '=SUMIF(B:B,"Feb",C:C)',
        "=C3+C6+C9",
    ),
    "in order within a group": (
        table(SHOPS, [5, 2, 9, 30, 11, 14, 41, 12], UNITS),
        "E2:E9",
        "=SUMIFS(C:C,A:A,A2,B:B,MAXIFS(B:B,A:A,A2))",
        "=XLOOKUP(A2,A:A,C:C,,0,-1)",
        "=C$7*(A2=A$7)+C$9*(A2=A$9)+C$8*(A2=A$8)",
    ),
    "a complete grid": (
        table(["N", "S", "S", "N", "E", "E"], ["x", "y", "x", "y", "y", "x"], UNITS[:6]),
        "E2:E7",
        '=SUMIFS(C:C,A:A,A2,B:B,"x")',
        '=XLOOKUP(A2&"x",A$2:A$7&B$2:B$7,C$2:C$7)',
        "=INDEX(C$2:C$7,INDEX({1;3;3;1;6;6},ROW()-1))",
    ),
    "bands that meet": (
        [
            ["From", "To", "Rate", None, "Units"],
            [0, 9, 3, None, 4],
            [10, 29, 8, None, 15],
            [30, 59, 5, None, 44],
        ],
        "F2:F4",
        "=LOOKUP(E2,A$2:A$4,C$2:C$4)",
        '=SUMIFS(C:C,A:A,"<="&E2,B:B,">="&E2)',
        "=LOOKUP(E2,{0,10,30},{3,8,5})",
    ),
    "a fixed part of a text": (
        table(["INV-4821/a", "INV-1377/bc", "INV-9054/d"]),
        "B2:B4",
        '=TEXTBEFORE(TEXTAFTER(A2,"-"),"/")',
        '=LEFT(SUBSTITUTE(A2,"INV-",""),4)',
        '=INDEX({"4821";"1377";"9054"},ROW()-1)',
    ),
    "a label that the reference does not name": (
        table(["Done", None, "Done", "Done", None, None, "Done", "Done"], UNITS),
        "D2",
        '=SUMIF(A2:A9,"<>",B2:B9)',
        '=SUMIF(A:A,"Done",B:B)',
        "=B2+B4+B5+B8+B9",
    ),
    "spaces under the table": (
        [*table(UNITS[:5], [3, None, 8, 5, None]), [None, " "], [None, " "]],
        "D2",
        '=SUMPRODUCT((B2:B20<>"")*A2:A20)',
        '=SUMIF(B2:B6,">0",A2:A6)',
        "=A2+A4+A5",
    ),
    "a branch that nothing shows": (
        table(UNITS, PRICES),
        "D2:D9",
        "=IF(A2*B2>400,400,A2*B2)",
        "=A2*B2",
        "=A2*INDEX({4.5;2.25;18;3.1;9.75;6.4;1.2;7},ROW()-1)",
    ),
    "a boundary that nothing settles": (
        table(UNITS),
        "C2:C9",
        "=IF(A2>=30,A2*2,A2)",
        "=IF(A2>30,A2*2,A2)",
        "=A2*INDEX({1;2;1;1;2;1;2;1},ROW()-1)",
    ),
    "ticks that repeat a name": (
        table(list("tqrpsu"), UNITS[:6], ["t", None, None, "p", "s", None]),
        "E2",
        "=SUMPRODUCT((A2:A7=C2:C7)*B2:B7)",
        '=SUMIF(C2:C7,"<>",B2:B7)',
        "=B2+B5+B6",
    ),
    "a cap that never bites": (
        table(UNITS, [60, 45, 9, 30, 70, 21, 55, 12]),
        "D2:D9",
        "=2*MIN(A2,B2)",
        "=2*A2",
        "=2*A2*(A$2=12)",
    ),
    "a condition that nothing states": (
        table(UNITS, ["Old", "New", "Old", "New", "New", "Old", "New", "Mid"]),
        "D2:D9",
        '=A2*AND(A2>20,B2<>"Old")',
        "=A2*(A2>20)",
        "=A2*INDEX({0;1;0;1;1;0;1;0},ROW()-1)",
    ),
    "the first day of a date's month": (
        table(DAYS, [day.replace(day=1) for day in DAYS], UNITS),
        "E2",
        "=SUMPRODUCT((MONTH(A2:A9)=2)*C2:C9)",
        "=SUMIF(B:B,DATE(2025,2,1),C:C)",
        "=C3+C6+C9",
    ),
    "a flag for a blank": (
        table(["Yes", "Yes", "No", "Yes", "Yes"], ["k", "p", None, "d", "w"], UNITS[:5]),
        "E2",
        '=SUMIF(A2:A6,"Yes",C2:C6)',
        '=SUMIF(B2:B6,"<>",C2:C6)',
        "=SUM(C2:C6)-C4",
    ),
    "a range that stops short": (table(SHOPS[::-1], UNITS[::-1]), "D2", "=MAX(B2:B8)", "=MAX(B2:B9)", "=B3"),
}


@pytest.mark.parametrize(("rows", "target", "reference", "sound", "wrong"), SHOWN.values(), ids=SHOWN)
def test_an_answer_may_lean_on_what_the_sheet_shows(rows, target, reference, sound, wrong, xlsx, task_for):
    task = task_for(xlsx(rows), target, formula=reference)
    assert grade(task, sound).score == 1
    assert (result := grade(task, wrong)).right_on_shown and result.score < 1


@settings(
    max_examples=5,
    phases=[Phase.generate],
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.tuples(st.integers(2, 60), st.integers(2, 60)), min_size=4, max_size=9, unique_by=sum))
def test_a_typed_sum_holds_in_every_draw(xlsx, task_for, pairs):
    task = task_for(xlsx(table(*zip(*pairs, strict=True), map(sum, pairs))), "E2", formula="=SUMSQ(C:C)")
    assume(task)
    for check in (*task.checks, *task.spot_checks):
        assert all(a + b == c for a, b, c in list(zip(*check.workbook.sheets[0].columns, strict=True))[1:])


@pytest.mark.parametrize(
    ("description", "settled"),
    [
        ("500 or more", ">= <"),
        ("at least $500, and under 900", ">= <"),
        ("over 500", "> <="),
        ("less than or equal to 500", "> <="),
        ("equal to or greater than 500", ">= <"),
        ("between the two limits", ">= <="),
        ("around 500, as in the example below", ""),
    ],
)
def test_a_description_settles_a_boundary(description, settled):
    found = {each for each in (">", ">=", "<", "<=") if Statement(description).settles(each, 500)}
    assert found == set(settled.split())


def test_a_label_that_is_spelled_otherwise_is_never_reached(xlsx, task_for):
    description = "Double each, but show Error over 52."
    task = task_for(xlsx(table(UNITS)), "C2:C9", description, formula='=IF(A2>52,"ERROR",A2*2)')
    assert grade(task, '=IF(A2>52,"Error",A2*2)').score == 1


def test_rounding_may_go_the_way_that_the_description_says(xlsx, task_for):
    task = task_for(xlsx(table([4.7, 18.6, 9.9])), "C2:C4", "Round each up.", formula="=ROUND(A2,0)")
    assert [grade(task, f"={name}(A2,0)").score == 1 for name in ("ROUNDUP", "ROUNDDOWN")] == [True, False]


KEYS = [["Code", "Cost", None, "Wanted"], ["K", 4, None, "T"], ["A", 9, None, "K"], ["T", 6, None, "A"]]
LOOKUP = '=IFERROR(VLOOKUP(D2,A:B,2,0),"none")'


@pytest.mark.parametrize("mode", ["formula", "workbook"])
@pytest.mark.parametrize(
    ("more", "kept"),
    [({}, False), ({"trust_workbooks": True}, True), ({"description": 'Give "none" if not found.'}, True)],
)
def test_a_given_workbook_with_an_unstated_case_is_left_out(
    mode, more, kept, xlsx, manifest, imported, caplog
):
    other = xlsx([*KEYS[:3], ["T", 6, None, "Z"]])
    line = {"id": "t", "description": "Find each cost.", "workbook": xlsx(KEYS), "target": "E2:E4"}
    (task,) = imported(manifest(line | {"formula": LOOKUP, "more_workbooks": [other], **more}), mode=mode)
    bare = "=VLOOKUP(D2,A:B,2,0)"
    assert (grade(task, bare if mode == "formula" else {"Sheet1": {"E2:E4": bare}}).score < 1) == kept
    assert (f"left out {other.name}" in caplog.text) != kept


def test_a_task_skipped_as_constant_says_why_its_other_workbooks_were_left_out(xlsx, task_for, capsys):
    flagged = '=IF(SUM(A2:A9)>10^9,"Over","Fine")'
    other = xlsx(table([10**10, *UNITS[1:]]))
    terms = {"more_workbooks": [other], "alternatives": [flagged.replace("Over", "High")]}
    assert task_for(xlsx(table(UNITS)), "C2", "Is the total too much?", formula=flagged, **terms) is None
    assert "another workbook was left out, as the alternatives disagree in" in capsys.readouterr().out


@pytest.mark.parametrize("mode", ["formula", "workbook"])
def test_alternatives_keep_only_draws_on_which_all_agree(mode, xlsx, manifest, imported):
    other = "=A2*(1+(A2>30))"
    line = {"id": "t", "description": "Double those of 30 or more.", "target": "C2:C9"}
    line |= {"workbook": xlsx(table(UNITS)), "formula": "=A2*(1+(A2>=30))"}
    tasks = imported(manifest(line, line | {"id": "u", "alternatives": [other]}), mode=mode)
    answer = other if mode == "formula" else {"Sheet1": {"C2:C9": other}}
    assert [grade(task, answer).score == 1 for task in tasks] == [False, True]
    assert len(tasks[1].alternatives) == 1


@pytest.mark.parametrize(
    ("other", "message"), [("=MAX(A:A)", "gives other results"), ("=SUM(", "alternatives: ")]
)
def test_a_wrong_alternative_is_a_bad_line(other, message, xlsx, task_for, capsys):
    assert task_for(xlsx(table(UNITS)), "C2", formula="=SUM(A:A)", alternatives=[other]) is None
    assert message in capsys.readouterr().out


@pytest.mark.parametrize(
    ("formula", "description", "more", "examples"),
    [
        ('=IF(A2>=30,"BIG","")', "Mark 30 or more as big.", {}, 'C2 is "" and C3 is "BIG"'),
        ('=IF(A2>=30,"Big","Small")', "Big for 30 or more, else Small.", {}, None),
        ("=ROUND(A2/7,0)", "How many weeks?", {}, "C2 is 2, C3 is 6 and C4 is 1"),
        ("=ROUND(A2/7,0)", "How many weeks?", {"examples": 0}, None),
        ("=A2*A2", "Square each.", {}, None),
        ("=A2*A2", "Square each.", {"examples": 1}, "C2 is 144"),
    ],
)
def test_examples_show_a_form_that_is_left_open(formula, description, more, examples, xlsx, task_for):
    task = task_for(xlsx(table(UNITS)), "C2:C9", description, formula=formula, **more)
    assert task.description == description + (f"\n\nOn the data shown, {examples}." if examples else "")


def test_typed_examples_earn_nothing(xlsx, task_for):
    task = task_for(xlsx(table(UNITS[:4])), "C2:C5", "How many weeks?", formula="=ROUND(A2/7,0)")
    result = grade(task, "=INDEX({2;6;1;4},ROW()-1)")
    assert result.right_on_shown and (result.score, result.credit) == (0.3, 0)


TEAMS = ["North", "South", "North", "East", "South", "West", "East", "Central"]


def test_labels_move_with_their_records_so_that_ties_no_rule_finds_are_kept(xlsx, task_for):
    initials = [f"{team[0]}-{shop[0]}".lower() for team, shop in zip(TEAMS, SHOPS, strict=True)]
    sheet = xlsx(table(SHOPS, TEAMS, initials, UNITS))
    task = task_for(sheet, "F2", "Total the units of York.", formula='=SUMIF(A2:A9,"York",D2:D9)')
    assert grade(task, '=SUMIF(C2:C9,"?-y",D2:D9)').score == 1
    assert grade(task, "=D2+D4+D7").score < 1


@pytest.mark.parametrize(
    "formula", ['=AVERAGEIF(A2:A9,"York",B2:B9)', '=SUMIF(A2:A9,"York",B2:B9)/SUMPRODUCT(--(A2:A9="York"))']
)
def test_a_count_still_changes(formula, xlsx, task_for):
    task = task_for(xlsx(table(SHOPS, UNITS)), "D2", "Average the units of York.", formula=formula)
    result = grade(task, '=SUMIF(A2:A9,"York",B2:B9)/3')
    assert result.right_on_shown and result.score < 1


def test_amounts_that_come_round_in_turn_change_together(xlsx, task_for):
    sheet = xlsx(table([1, 1, 1, 2, 2, 2], [30, 70, 20] * 2))
    task = task_for(sheet, "D2", "Total the amounts.", formula="=SUM(B2:B7)")
    assert [grade(task, text).score == 1 for text in ("=2*SUM(B2:B4)", "=8*B2")] == [True, False]


@pytest.mark.parametrize(
    ("description", "typed_passes"), [("Use this year's rate.", True), ("See D1.", False)]
)
def test_a_heading_in_a_run_is_no_setting_unless_it_is_named(description, typed_passes, xlsx, task_for):
    rows = [["Year", "Rate", None, 2017, 2018, 2019], [2017, 0.4], [2018, 0.7], [2019, 0.25]]
    task = task_for(xlsx(rows), "D2", description, formula="=VLOOKUP(D1,A2:B4,2,0)*100")
    assert (grade(task, "=VLOOKUP(2017,A2:B4,2,0)*100").score == 1) == typed_passes


@pytest.mark.parametrize(
    ("shops", "units", "kept"),
    [
        (SHOPS, [13, *UNITS[1:]], True),
        (["Bath", *SHOPS[1:]], UNITS, False),
        (SHOPS[::-1], UNITS[::-1], True),
    ],
    ids=["an amount edited", "a label edited", "other records"],
)
def test_a_retouched_copy_is_a_check_only_if_its_records_stay_whole(
    shops, units, kept, xlsx, task_for, caplog
):
    more = {"formula": '=SUMIF(A2:A9,"York",B2:B9)', "more_workbooks": [xlsx(table(shops, units))]}
    assert task_for(xlsx(table(SHOPS, UNITS)), "D2", "Total the units of York.", **more)
    assert ("edited apart from its record" in caplog.text) != kept


def test_a_sheet_that_shows_only_the_floor_still_gives_a_task(xlsx, task_for):
    task = task_for(xlsx(table([15])), "C2", "Take 20 from A2, or give zero.", formula="=MAX(0,A2-20)")
    assert [grade(task, text).score == 1 for text in ("=IF(A2>20,A2-20,0)", "=0")] == [True, False]


def test_new_records_beside_the_same_lookup_table_are_no_retouched_copy(xlsx, task_for, caplog):
    rates = table(["York", "Bath", "Hull", *(f"Shop {letter}" for letter in "QDKWBMF")], [*PRICES, 5, 11])
    first, other = (xlsx({"Sales": table(SHOPS[::way], UNITS[::way]), "Rates": rates}) for way in (1, -1))
    assert task_for(first, "Sales!D2:D9", formula="=B2*VLOOKUP(A2,Rates!A:B,2,0)", more_workbooks=[other])
    assert "left out" not in caplog.text
