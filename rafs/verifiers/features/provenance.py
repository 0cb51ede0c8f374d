"""Where a sentence's numbers come from, and what becomes of its results."""

from collections.abc import Sequence

from rafs.derivation import WORKED, Value
from rafs.similarity import coverage, dice
from rafs.verifiers.features.view import MAX_GIVENS, Features, View, noun

MAX_COMPARED = 6


def observe(view: View, rows: Sequence[Features]) -> None:
    """Origins, dead ends, givens that are dropped or used twice, and quantities that change their value."""
    seen: list[Value] = view.givens[:MAX_GIVENS]
    for index, row in enumerate(rows):
        for value in view.values[index]:
            idle = value not in view.answer_ancestors and value.claim not in view.reached
            name = f"{'idle_' if idle else ''}{value.origin}"
            row[name] = row.get(name, 0) + 1
            if value.new_numbers:
                settled = any(finding.verdict == "confirmed" for finding in value.findings)
                name = "new_numbers_checked" if settled else "new_numbers"
                row[name] = row.get(name, 0) + value.new_numbers
            if value.origin == "solved" and not any(f.verdict == "confirmed" for f in value.findings):
                row["solved_unchecked"] = 1
            if value.uses:
                _operands(view, value, row)
            if value.origin in WORKED and not idle:
                row["result_users"] = len(view.users.get(value, ()))
        if view.mentions[index]:
            _mentions(view, index, row, seen[-MAX_GIVENS:])
        if view.unused:
            _dropped(view, index, row)
        seen += [
            value for value in view.values[index] if value.number is not None and value.origin != "known"
        ]


def _operands(view: View, value: Value, row: Features) -> None:
    sources = [use.source for use in value.uses]
    for source in sources:
        name = f"uses_{source.origin}"
        row[name] = row.get(name, 0) + 1
    if value.origin == "symbolic":
        return
    real = [source for source in sources if source.origin != "known"]
    if view.unused and any(source.origin == "nowhere" for source in sources):
        row["replaces_given"] = any(given.node.op != "spelled" for given in view.unused)
    row["operand_twice"] = len(real) - len(set(real))
    row["operand_reworded"] = sum(use.via is not None for use in value.uses)
    here = view.topics[value.sentence.index]
    for source in real[:MAX_COMPARED]:
        kind = "given" if source.origin == "given" else "result"
        users = view.users.get(source, ())
        earlier = sum(user.index < value.index for user in users[:MAX_COMPARED])
        row[f"{kind}_used_before"] = max(row.get(f"{kind}_used_before", 0), earlier)
        row[f"{kind}_used_in_all"] = max(row.get(f"{kind}_used_in_all", 0), len(users))
        if source.sentence is not value.sentence:
            row[f"{kind}_off_topic"] = max(
                row.get(f"{kind}_off_topic", 0), 1 - dice(here, view.topic_of(source))
            )
        # An operand that is already inside another operand is counted twice, or undone.
        inside = [other for other in users[:MAX_COMPARED] if other in real and other.formula]
        if inside and value.formula and inside[0].formula:
            row["counted_twice"] = 1 + (inside[0].formula.op == value.formula.op)
            row["undone"] = {inside[0].formula.op, value.formula.op} in ({"+", "-"}, {"*", "/"})
    places = [source.sentence.index for source in real if source.origin == "given"]
    if places:
        row["givens_apart"] = max(places) - min(places)
        row["skips_given"] = sum(given.sentence.index <= max(places) for given in view.unused)
        row["beside_unused"] = sum(given.sentence.index in places for given in view.unused)


def _mentions(view: View, index: int, row: Features, seen: list[Value]) -> None:
    """A number that is called something other than it was, or a quantity that had another number."""
    here = view.topics[index]
    for mention in view.mentions[index][:MAX_COMPARED]:
        source = mention.source
        name = f"mentions_{source.origin}"
        row[name] = row.get(name, 0) + 1
        counted, called = noun(mention.node.unit), noun(source.node.unit)
        if counted and called and counted != called:
            row["renamed"] = 1
        if source in view.unused:
            row["mentions_unused"] = 1
        if counted and not view.values[index]:
            own = dice(here, view.topic_of(source))
            rivals = [v for v in seen if v.number != source.number and noun(v.node.unit) == counted]
            best = max((dice(here, view.topic_of(rival)) for rival in rivals), default=0.0)
            row["restated"] = max(row.get("restated", 0), best - own)
            row["mention_off_topic"] = max(row.get("mention_off_topic", 0), 1 - own)


def _dropped(view: View, index: int, row: Features) -> None:
    """How far the sentence is about a given that the answer never uses."""
    here = view.topics[index]
    row["about_unused"] = max(coverage(view.topic_of(given), here) for given in view.unused)
    row["names_unused"] = any(noun(given.node.unit) in here for given in view.unused)
