"""Trains each preset's operation network as the student of one that reads a far larger encoder.

The problems are too few to learn English from, so the network is as good as the word vectors that it reads.
The best are too slow to score with. But a student that is fitted to the teacher's probabilities, as well as
to the labels, learns much of what they tell.
"""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rafs.models.encoder import Encoder, TokenVectors
from rafs.verifiers.operations import ContextualVectors, TrainedNetwork
from verifiers.operation_labels import LabelledGraph, labelled_graphs
from verifiers.operation_network import WIDTH, Learner, static_vectors

TEACHER = "google/flan-t5-large"
TEACHER_EPOCHS = (9, 3)
"""Without the held-out problems, and then with them."""
PACES = (1, 0.5)
"""The share of the full learning rate in each of those stages."""
TEACHER_SHARE = 0.7
"""The teacher's part of a student's target. The rest is the label."""
HELD_OUT = 3
"""One problem in this many is kept from the networks at first, for the trees to be fitted on."""

Probabilities = list[NDArray[np.float16]]


class Student(NamedTuple):
    """The design of one preset's network. A teacher's targets can be fitted for longer than labels."""

    is_static: bool
    """Whether it reads one vector a word, or an encoder's vectors in context."""
    width: int
    epochs: tuple[int, int]


FAST_STUDENT = Student(is_static=True, width=WIDTH, epochs=(16, 12))
DEFAULT_STUDENT = Student(is_static=False, width=2 * WIDTH, epochs=(12, 9))


class Lessons(NamedTuple):
    """The teacher's probabilities for the graphs that it was fitted on, at each stage of its training."""

    held_out: Probabilities
    final: Probabilities


class Networks(NamedTuple):
    """One operation network at two stages of its training."""

    held_out: TrainedNetwork
    seen: set[str]
    """The keys of the problems that it was fitted on by then."""
    final: TrainedNetwork


def is_held_out(key: str) -> bool:
    """The first byte of the hash splits dev from test, so this takes the second."""
    return hashlib.sha256(key.encode()).digest()[1] % HELD_OUT == 0


def encode_problems(data: Path, encoder: str, part: int, parts: int) -> dict[str, TokenVectors]:
    """The token vectors of one part of the training problems, by their text."""
    return _encoded(labelled_graphs(data)[part::parts], encoder)


def teach(data: Path, encoded: Mapping[str, TokenVectors]) -> Lessons:
    """Fit the teacher without the held-out problems, and then train it on with all of them."""
    graphs = labelled_graphs(data)
    teacher, lessons = Learner(graphs, ContextualVectors(encoded.__getitem__)), []
    for own, epochs, pace in zip(_stages(graphs), TEACHER_EPOCHS, PACES, strict=True):
        teacher.fit(own, epochs, pace)
        lessons.append(teacher.predict(own))
    return Lessons(*lessons)


def train_student(data: Path, lessons: Lessons, model: str, design: Student) -> Networks:
    """Fit a network in the teacher's two stages, on the static or the contextual vectors of `model`."""
    graphs = labelled_graphs(data)
    vectors = (
        static_vectors(model, graphs)
        if design.is_static
        else ContextualVectors(_encoded(graphs, model).__getitem__)
    )
    student, networks = Learner(graphs, vectors, design.width), []
    for own, lesson, epochs, pace in zip(_stages(graphs), lessons, design.epochs, PACES, strict=True):
        taught = [
            graph._replace(targets=(1 - TEACHER_SHARE) * graph.targets + TEACHER_SHARE * probabilities)
            for graph, probabilities in zip(own, lesson, strict=True)
        ]
        student.fit(taught, epochs, pace)
        networks.append(student.export())
    return Networks(networks[0], {graph.key for graph in _stages(graphs)[0]}, networks[1])


def _stages(graphs: list[LabelledGraph]) -> tuple[list[LabelledGraph], list[LabelledGraph]]:
    return [graph for graph in graphs if not is_held_out(graph.key)], graphs


def _encoded(graphs: Sequence[LabelledGraph], encoder: str) -> dict[str, TokenVectors]:
    texts = list(dict.fromkeys(graph.graph.problem.text for graph in graphs))
    return dict(zip(texts, Encoder(encoder).encode(texts), strict=True))
