"""Ties code and its output into the graph. The code is only read, never run.

Arithmetic outside any loop or branch is a calculation like any other. For all other code, the output is taken
at its word, and rests on the numbers of the statements that can affect it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from msgspec.structs import replace

from rafs.derivation.common_knowledge import is_common_knowledge
from rafs.derivation.passage import Sentence
from rafs.derivation.resolver import Resolver, real
from rafs.derivation.values import Use, Value, key, size
from rafs.maths import Node, Real, Token, find_chains, parse_tokens, tokenize
from rafs.maths.atoms import number_value
from rafs.maths.symbols import SYMBOLS
from rafs.maths.tree import combine
from rafs.reading.code import (
    MAX_SLICE,
    Lexeme,
    Statement,
    definitions,
    lex,
    output_slice,
    read_statements,
    unwrapped,
)

MAX_NUMBERS = 24
"""Numbers that are read from one program, and from each end of one output."""
SMALL = 2
"""Any program has numbers up to this one, so they don't show that it is about the problem."""

_ARITHMETIC = {sign: SYMBOLS[sign] for sign in "+-*/^()×÷"} | {"**": SYMBOLS["^"]}
_FAILED = re.compile(r"\bTraceback\b|Error\b|\bException\b|\berror:")
_EXPONENT = re.compile(r"(?<![\w.])\d[\d.]*+e[+-]?\d{1,3}\b")
_APART = re.compile(r"[\n\[\]]|,(?!\d{3}(?!\d))")
"""Each line and each item of a list stands alone: `3` above `-4` is no subtraction."""
_TUPLE = re.compile(r"\(([^(),]*+,[^()]*+)\)")
_TYPED = re.compile(r"(?:np\.\w{1,12}+|Decimal)(?=\()|['\"]")
"""What Python prints around a number, as in `np.float64(2.5)`."""


@dataclass(slots=True, eq=False)
class _Program:
    """What an output may rest on: the code since the output before."""

    sentence: Sentence
    statements: list[Statement] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    follows: list[Value] = field(default_factory=list)
    new: set[Real] = field(default_factory=set)
    """Its numbers that are from nowhere."""
    only: Real | None = None
    """Its one large number, if it has no other. Printing that, as `round(400, 2)` does, is no work."""
    quoted: set[Real] = field(default_factory=set)
    """The numbers in the strings that it may print."""
    computed: dict[Real, Value] = field(default_factory=dict)
    is_work: bool = False
    """It does more than arithmetic, with numbers of the problem or of the working."""


class CodeReader:
    """Adds the values of one trace's code and output. Names carry over from block to block."""

    def __init__(self, resolver: Resolver, mentions: list[Use]) -> None:
        self._resolver, self._mentions = resolver, mentions
        self._definitions: dict[str, list[Statement]] = {}
        self._names: dict[str, Node | Value] = {}
        """Each name whose number is known: the literal that it was given, or the calculation."""
        self._results: dict[Statement, Node | Value] = {}
        self._pending: _Program | None = None
        self._last: _Program | None = None
        givens = [value for value in resolver.values if value.origin == "given"]
        self._equations = [value for value in givens if value.number is None and value.uses][:MAX_NUMBERS]
        self._has_large_given = any(size(value.number or 0) > SMALL for value in givens)

    def read(self, sentence: Sentence) -> None:
        """Take in the next sentence of any kind. Prose with no maths may stand between code and output."""
        if sentence.kind == "code":
            self._read_code(sentence)
        elif sentence.kind == "output":
            self._read_output(sentence)
        elif sentence.chains:
            self.finish()

    def finish(self) -> None:
        """Add the code that no output has followed, since it may stand behind the next new number."""
        if (program := self._close()) and program.is_work:
            place = program.sentence
            self._execute(program, place, Node("code", place.start, place.end), None)

    def _read_code(self, sentence: Sentence) -> None:
        """Take in a block of code. It is judged once its output, or the prose after it, comes."""
        self._pending = self._pending or _Program(sentence)
        self._pending.sentence = sentence
        source = sentence.source
        self._pending.statements += read_statements(source, sentence.start)
        for before, lexeme in pairwise(lex(unwrapped(source), sentence.start)):
            if lexeme.kind == "string" and before.text in "(,+":
                self._pending.quoted.update(_literals([lexeme]))

    def _read_output(self, sentence: Sentence) -> None:
        """Add a value for each result that the last program printed."""
        program, output = self._close() or self._last, sentence.source
        if program is None or _FAILED.search(output):
            return
        nodes = list(_printed(unwrapped(output), sentence.start))
        nodes[MAX_NUMBERS:-MAX_NUMBERS] = []
        labels: Counter[Real | None] = Counter(program.quoted)
        for node in nodes:
            number = real(node)
            claim = None if number is None else key(number)
            # A label may hold the result's own number, as in `Multiples of 7: 7`.
            is_copy = claim is not None and (
                claim in program.new or claim == program.only or labels[claim] > 0
            )
            labels[claim] -= 1
            if claim is not None and claim in program.computed:
                self._mentions.append(Use(node, program.computed[claim], sentence))
            elif program.is_work and not is_copy:
                self._execute(program, sentence, node, number)
            elif number is not None:
                self._mentions.append(self._stated(node, sentence))

    def _execute(self, program: _Program, sentence: Sentence, node: Node, number: Real | None) -> None:
        value = self._resolver.latest = self._resolver.add("executed", sentence, node, number)
        value.uses, value.follows = list(program.uses), list(program.follows)
        value.new_numbers = sum(
            not is_common_knowledge(one, self._resolver.problem.words) for one in program.new
        )
        self._resolver.origins.used.update(value.parents)

    def _stated(self, node: Node, sentence: Sentence) -> Use:
        """An output that its code does not account for is a number that was there before, or from nowhere."""
        found = self._resolver.look_up(node, sentence)
        return found or Use(node, self._resolver.add("nowhere", sentence, node, real(node)), sentence)

    def _close(self) -> _Program | None:
        program, self._pending = self._pending, None
        if program is None:
            return None
        live = output_slice(program.statements, self._definitions)
        self._definitions |= definitions(program.statements)
        wanted = set(live)
        for statement in program.statements:
            result = (
                self._calculate(statement, program) if statement in wanted or _is_literal(statement) else None
            )
            for name in statement.writes:
                self._names.pop(name, None)
            if result is not None:
                self._results[statement] = result
                self._names |= dict.fromkeys(statement.writes, result)
        unread = [one for one in live if one not in self._results and (one.lexemes or not one.is_straight)]
        if any(one.is_printed or one.writes for one in unread):
            self._gather(program, live)
        self._last = program
        return program

    def _calculate(self, statement: Statement, program: _Program) -> Node | Value | None:
        """The literal or the value that a statement gives, if it is plain arithmetic on known numbers."""
        lexemes, sentence = statement.lexemes, program.sentence
        if not (statement.is_plain and statement.is_straight and 0 < len(lexemes) <= MAX_SLICE):
            return None
        if [lexeme.text for lexeme in lexemes[1:]] == ["(", ")"]:  # `solution()` is what it returns.
            lexemes = lexemes[:1]
        tokens, operands = [], {}
        for lexeme in lexemes:
            operand = (
                _number(lexeme.text, lexeme.start)
                if lexeme.kind == "number"
                else self._names.get(lexeme.text)
            )
            if operand:
                operands[lexeme.start] = operand
                tokens.append(Token("letter", "x", lexeme.start, lexeme.end, True))
            elif lexeme.text in _ARITHMETIC:
                tokens.append(Token(*_ARITHMETIC[lexeme.text], lexeme.start, lexeme.end, True))
            else:
                return None
        tree = parse_tokens(tokens)
        if tree is not None and tree.op == "variable":
            return next(iter(operands.values()))
        leaves: list[tuple[Node, Node | Value]] = []
        formula = tree and _with_numbers(tree, operands, leaves)
        if formula is None or (number := real(formula)) is None:
            return None
        uses = [
            Use(leaf, operand, sentence)
            if isinstance(operand, Value)
            else self._resolver.resolve(leaf, sentence)
            for leaf, operand in leaves
        ]
        self._resolver.origins.used.update(use.source for use in uses)
        value = self._resolver.latest = self._resolver.add("computed", sentence, formula, number)
        value.formula, value.uses = formula, uses
        program.computed[key(number)] = value
        return value

    def _gather(self, program: _Program, live: list[Statement]) -> None:
        """Find what the numbers of the live statements stand for."""
        sentence, origins = program.sentence, self._resolver.origins
        numbers: dict[Real, Node] = {}
        for statement in live:
            if isinstance(result := self._results.get(statement), Value):
                program.follows.append(result)
            else:
                numbers |= _literals(statement.lexemes[:MAX_SLICE])
        for number, node in list(numbers.items())[:MAX_NUMBERS]:
            use = self._resolver.look_up(node, sentence) or self._bound(node, number, sentence)
            if use and use.source.origin != "nowhere":
                program.uses.append(use)
            elif size(number) > SMALL and not use and number in origins.parts:
                program.follows.append(origins.parts[number][0])
            elif size(number) > SMALL:
                program.new.add(number)
        large = [number for number in numbers if size(number) > SMALL]
        if len(large) == 1 and not program.follows and all(one.is_straight for one in live):
            program.only = large[0]
        program.follows += [
            one for one in self._equations if _large(one.uses) and _large(one.uses) <= numbers.keys()
        ]
        program.follows = list(dict.fromkeys(program.follows))[:MAX_NUMBERS]
        sources = [*(use.source for use in program.uses), *program.follows]
        program.is_work = any(map(self._ties_to_problem, sources))

    def _bound(self, node: Node, number: Real, sentence: Sentence) -> Use | None:
        """The given that a loop's bound stands for, as the 13 of `range(1, 13)` does for 12."""
        is_argument = sentence.source.startswith((")", ","), node.end - sentence.start)
        if not isinstance(number, int) or number <= SMALL or not is_argument:
            return None
        givens = [
            value for value in self._resolver.origins.exact.get(number - 1, ())[:1] if value.origin == "given"
        ]
        return Use(node, givens[0], sentence, lambda given: given + 1) if givens else None

    def _ties_to_problem(self, value: Value) -> bool:
        if value.origin != "given":
            return self._resolver.rests_on_given(value)
        return value.number is None or not self._has_large_given or value.number not in range(SMALL + 1)


def _large(uses: list[Use]) -> set[Real]:
    return {
        key(size(use.source.number)) for use in uses if use.source.number and size(use.source.number) > SMALL
    }


def _is_literal(statement: Statement) -> bool:
    """Such as `price = 4`, which a later block may need though this one doesn't."""
    return len(statement.lexemes) == 1


def _literals(lexemes: list[Lexeme]) -> dict[Real, Node]:
    """The numbers among the lexemes by their `key`, with those inside strings, as in `Fraction("1/3")`."""
    found = {}
    for lexeme in lexemes:
        inside = lexeme.text.replace('"', " ").replace("'", " ") if lexeme.kind == "string" else ""
        for one in lex(inside, lexeme.start) if inside else [lexeme]:
            if one.kind == "number" and (node := _number(one.text, one.start)):
                found[key(real(node) or 0)] = node
    return found


def _number(text: str, start: int) -> Node | None:
    digits, _, exponent = text.lower().replace("_", "").partition("e")
    value, places = number_value(digits) if digits.isascii() and len(exponent) <= 3 else (None, 0)
    node = Node("number", start, start + len(text), value=value, name=text, places=places, literal=True)
    if exponent and value is not None:
        power = combine("^", (replace(node, value=10), replace(node, value=int(exponent))), start, node.end)
        node.value = combine("*", (node, power), start, node.end).value
    return None if node.value is None else node


def _with_numbers(
    tree: Node, operands: dict[int, Node | Value], leaves: list[tuple[Node, Node | Value]]
) -> Node | None:
    """The tree with each operand's number in its place. The new leaves are added to `leaves`."""
    if tree.op == "variable":
        # A bracketed operand's place takes in its brackets.
        operand = next(one for start, one in operands.items() if tree.start <= start < tree.end)
        value = operand.number if isinstance(operand, Value) else operand.value
        name = "" if isinstance(operand, Value) else operand.name
        leaves.append((Node("number", tree.start, tree.end, value=value, name=name, literal=True), operand))
        return leaves[-1][0]
    if tree.op not in ("+", "-", "*", "/", "^", "neg"):
        return None
    args = [_with_numbers(arg, operands, leaves) for arg in tree.args]
    return combine(tree.op, tuple(filter(None, args)), tree.start, tree.end) if all(args) else None


def _printed(output: str, offset: int) -> Iterator[Node]:
    """The numbers and the expressions of an output, in order."""
    powers = [_number(found[0], offset + found.start()) for found in _EXPONENT.finditer(output)]
    output = _TUPLE.sub(lambda found: f";{found[1]};", output)
    for pattern in (_EXPONENT, _TYPED):
        output = pattern.sub(lambda found: ";" * len(found[0]), output)
    tokens = tokenize(_APART.sub(";", output))
    for token in tokens:
        token.start, token.end = token.start + offset, token.end + offset
    sides = [chain.sides[-1] for chain in find_chains(tokens)]
    found = [side for side in sides if real(side) is not None or (side.variables and side.args)]
    yield from sorted([*found, *filter(None, powers)], key=lambda node: node.start)
