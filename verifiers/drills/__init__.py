"""Generated problems of the plain kinds that people try first, and that the public training files lack."""

from random import Random

from verifiers.drills.arithmetic import operations, percentage, running_total
from verifiers.drills.drill import capitalised
from verifiers.drills.facts import angles, coins, conversion, parts, period
from verifiers.drills.groups import equal_groups
from verifiers.drills.ledgers import ledger

ODDS = {
    operations: 15,
    percentage: 5,
    running_total: 5,
    ledger: 32,
    equal_groups: 12,
    conversion: 14,
    period: 7,
    coins: 5,
    parts: 3,
    angles: 2,
}


def drills(count: int) -> dict[str, list[str]]:
    """The right solutions of up to `count` seeded problems, by the problem."""
    rng = Random(0)
    made = (kind(rng) for kind in rng.choices(list(ODDS), list(ODDS.values()), k=count))
    return {capitalised(drill.problem): drill.solutions for drill in made}
