"""Process reward models as step verifiers."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rafs.config import VerifierSpec
from rafs.errors import ConfigError
from rafs.models import Cache
from rafs.models.capacity import check_fits
from rafs.models.runtime import Lazy, context_length, read_config
from rafs.verifiers.base import Verifier
from rafs.verifiers.prm_formats import SIGN_FORMATS, format_by_name
from rafs.verifiers.prm_layout import Layout
from rafs.verifiers.prm_served import ServedHead

if TYPE_CHECKING:
    from rafs.verifiers.prm_local import LocalHead

MAX_CONTEXT = 4096
"""The published models were trained on no more than this, whatever their backbones allow."""


class ProcessRewardModel(Verifier):
    """Qwen2.5-Math-PRM, Skywork-o1-PRM, Math-Shepherd, RLHFlow's PRM or a token classifier, local or served.

    It is loaded on first use and is thread-safe. There is always one score a step: a step that had to be
    scored in pieces gets its lowest.

    Args:
        spec: The model, as a `VerifierSpec`, a name, or `NAME@URL`.
        cache: Where a server's replies are kept between runs.

    Example:
        >>> from rafs import Scorer
        >>> Scorer(verifiers=[ProcessRewardModel("Qwen/Qwen2.5-Math-PRM-7B")]).verifier_names
        ['Qwen/Qwen2.5-Math-PRM-7B']
    """

    def __init__(self, spec: VerifierSpec | str, *, cache: Cache | None = None) -> None:
        self.spec = VerifierSpec.parse(spec) if isinstance(spec, str) else spec
        self.name = self.spec.name
        self._parts = Lazy(self.name, partial(_load, self.spec))
        self._server = ServedHead(self.spec, cache)

    def load(self) -> None:
        """Load the model now, or raise `ModelError` if it can't be loaded or does not fit."""
        with self._parts.use():
            pass

    def verify(self, problem: str, steps: Sequence[str]) -> list[float]:
        """For each step, the probability that it is valid given the problem and the steps before it."""
        return self.verify_batch([(problem, steps)])[0]

    def verify_batch(self, traces: Sequence[tuple[str, Sequence[str]]]) -> list[list[float]]:
        """`verify` for many traces at once."""
        with self._parts.use() as (layout, head):
            passes = [
                (owner, window) for owner, trace in enumerate(traces) for window in layout.windows(*trace)
            ]
            windows = [window for _, window in passes]
            found = head.probabilities(windows, layout.context) if head else None
        if found is None:
            found = self._server.probabilities(windows, layout)
        scores = [[1.0] * len(steps) for _, steps in traces]
        for (owner, window), probabilities in zip(passes, found, strict=True):
            for mark, probability in zip(window.marks, probabilities, strict=True):
                if mark.step is not None:
                    scores[owner][mark.step] = min(scores[owner][mark.step], probability)
        return scores


def _load(spec: VerifierSpec) -> tuple[Layout, "LocalHead | None"]:
    if not spec.base_url:
        check_fits(spec.name)
    checkpoint = spec.tokenizer or spec.name
    form = spec.format or format_by_name(checkpoint, read_config(checkpoint))
    context = spec.context or min(MAX_CONTEXT, context_length(checkpoint))
    layout = partial(Layout, checkpoint, separator=spec.separator, context=context)
    if spec.base_url:
        if form is None:
            raise ConfigError(
                "it is not a known kind of process reward model: if it is one, state its format"
            )
        return layout(form), None
    from rafs.verifiers.prm_local import LocalHead

    if form in SIGN_FORMATS:
        signed = layout(form)
        return signed, LocalHead(spec.name, signed.signs)
    head = LocalHead(spec.name)
    return layout(spec.format or head.format), head
