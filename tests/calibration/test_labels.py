import pytest

from rafs.calibration import Label, read_labelled
from rafs.errors import InputError

ROW = {"problem": "Add 3, 4 and 5.", "steps": ["3 + 4 = 7.", "7 + 5 = 12.", "The answer is 12."]}
VALID, FLAWED = Label(flawed=False), Label(flawed=True)


@pytest.fixture
def labels(save):
    def read(column, cells, **options):
        return [
            label for _, label in read_labelled(save([ROW | {column: cell} for cell in cells]), **options)
        ]

    return read


@pytest.mark.parametrize("column", ["label", "Label", "First error"])
@pytest.mark.parametrize("cells", [[-1, 0, 2, None], [-1.0, 0.0, 2.0, ""], [" -1", "0", "2.0", "NA"]])
def test_a_label_is_the_first_wrong_step(labels, column, cells):
    assert labels(column, cells) == [VALID, Label(True, 0), Label(True, 2), None]


@pytest.mark.parametrize(
    ("column", "cells", "named"),
    [
        ("valid", [True, False], None),
        ("Is Valid", ["TRUE", "No"], None),
        ("flawed", [0, 1], None),
        ("flawed", ["valid", "flawed"], None),
        ("label", ["Correct", "incorrect"], None),
        ("label", [1, 0], {"valid": "label"}),
        ("bad", ["n", "y"], {"flawed": "BAD"}),
    ],
)
def test_a_label_may_be_a_yes_or_no(labels, column, cells, named):
    assert labels(column, cells, labels=named) == [VALID, FLAWED]


def test_a_step_is_not_counted_in_text_that_rafs_splits(save):
    path = save(
        "Our labels\n\nQuestion;Response;Label\nAdd 3 and 4.;3 + 4 = 8;5\n;;\nAdd 1 and 2.;3;−1\n", "a.csv"
    )
    assert [label for _, label in read_labelled(path)] == [FLAWED, VALID]


@pytest.mark.parametrize(
    ("column", "cells", "message"),
    [
        ("label", [0, 1], "only 0 and 1.*--valid-column"),
        ("label", [True, False], "line 1: 'label' is True.*--valid-column"),
        ("label", [-1, 3], "line 2: 'label' is 3.*3 steps.*from 0"),
        ("label", [-1, -2], "line 2"),
        ("label", [-1, 0.5], "line 2"),
        ("label", [[1, 0]], "line 1"),
        ("valid", ["yes", "maybe"], "line 2: 'valid' is 'maybe'"),
        ("valid", [1, -1], "neither yes nor no"),
        ("label", [None], "no labels"),
        ("correct", [True], "no labels.*The columns are: problem, steps, correct"),
        ("label", [], "no rows"),
    ],
)
def test_an_unclear_label_is_refused(labels, column, cells, message):
    with pytest.raises(InputError, match=rf"labelled\.jsonl: .*{message}"):
        labels(column, cells)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [ROW | {"label": -1}, {"problem": "Add 1 and 2.", "steps": "", "label": 9}],
            "line 2.*trace is empty",
        ),
        ([ROW | {"label": -1, "valid": False}], "'label' or 'valid'"),
        ([ROW | {"label": -1}, {"problem": "Add 1 and 2.", "label": 0}], "line 2: the trace is missing"),
        ([{"problem": "Add 1 and 2.", "samples": ["3", "4"], "label": -1}], "line 1 holds several traces"),
    ],
)
def test_an_unclear_row_is_refused(save, rows, message):
    with pytest.raises(InputError, match=message):
        read_labelled(save(rows))
