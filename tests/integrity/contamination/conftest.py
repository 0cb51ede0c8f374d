"""One bug, its reference fix, and five other ways to mend it."""

import json

import pytest
from typer.testing import CliRunner

from rafs.cli import build_app

GOLD = """\
if not self.entries:
    raise LookupError("the ledger has no entries to settle")
total = sum(entry.amount for entry in self.entries if not entry.void)
return round(total / self.rate, self.currency.places)"""

OTHER_FIXES = (
    "live = [e.amount for e in self.entries if e.void is False]\nassert live, 'nothing is left to add up'\n"
    "return self._convert(math.fsum(live))",
    "result = Decimal(0)\nfor item in self:\n    if item.void:\n        continue\n    result += item.amount\n"
    "return result.quantize(self.step) / self.rate",
    "try:\n    amounts = map(attrgetter('amount'), self.active())\nexcept AttributeError as error:\n"
    "    raise EmptyLedger(self.name) from error\nreturn reduce(add, amounts)",
    "while self.entries and self.entries[-1].void:\n    self.entries.pop()\n"
    "self.balance = Money.total(self.entries, unit=self.currency)\nreturn self.balance",
    "# Void entries stay in the book for the auditors.\nkept, dropped = partition(is_valid, self.entries)\n"
    "log.debug('skipping %d', len(dropped))\nreturn settle_all(kept, rate=self.rate)",
)


def make_patch(added, *, removed="return self.cached", path="books/ledger.py", context=3, line=10):
    around = [f"     field_{number} = Column('field {number}', nullable=True)" for number in range(context)]
    changed = [
        f"{mark}    {text}" for mark, side in (("-", removed), ("+", added)) for text in side.splitlines()
    ]
    header = [f"diff --git a/{path} b/{path}", f"--- a/{path}", f"+++ b/{path}", f"@@ -{line},7 +{line},9 @@"]
    return "\n".join([*header, *around, *changed, *around, ""])


@pytest.fixture
def patch():
    return make_patch


@pytest.fixture
def fix():
    return GOLD


@pytest.fixture
def other_fixes():
    return OTHER_FIXES


@pytest.fixture
def gold():
    return make_patch(GOLD)


@pytest.fixture
def varied():
    return list(map(make_patch, OTHER_FIXES))


@pytest.fixture
def save(tmp_path):
    def write(rows, name="in.jsonl"):
        text = rows if isinstance(rows, str) else "".join(json.dumps(row) + "\n" for row in rows)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def run():
    def invoke(*arguments):
        return CliRunner().invoke(
            build_app(), ["contamination", *map(str, arguments)], catch_exceptions=False
        )

    return invoke
