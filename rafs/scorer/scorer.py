"""The pipeline: read, verify, intervene, compare, decide."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice

from rafs.components.consensus import consensus
from rafs.components.stability import Pair, compare_prose, prose_pairs, stability
from rafs.components.support import UNMEASURED, entailment, prose_question, prose_to_embed, relevance, support
from rafs.components.validity import Validity, VerifierOutputs, validity
from rafs.config import Config, Preset, Thresholds
from rafs.counterfactuals import replay_edits
from rafs.errors import ConfigError
from rafs.reading import Gold, TraceInput
from rafs.result import Components, Counterfactual, Result
from rafs.scorer.calibrated import is_calibrated
from rafs.scorer.cascade import is_settled
from rafs.scorer.cases import Case, read_groups
from rafs.scorer.grading import grade
from rafs.scorer.plugins import GeneratorInput, Plugins, VerifierInput
from rafs.scorer.reasons import caveats
from rafs.scorer.request import Request
from rafs.scorer.steps import DIGITS, describe_steps
from rafs.scorer.verdict import decide
from rafs.verifiers import ParsedTrace, run_verifier
from rafs.verifiers.builtin import BuiltinVerifier

FUSED_STEP = 0.5
"""The `step` threshold of a trace that a plugged-in verifier judged. Validity is then on its scale."""


class Scorer:
    """Holds the settings and the models. One scorer may serve many threads.

    Args:
        config: The settings. By default, those of the `default` preset.
        verifiers: More step verifiers: `Verifier` objects, or process reward models by name or
            `VerifierSpec`.
        generator: A chat model that draws samples and continues edited traces.

    Example:
        >>> scorer = Scorer(Config(preset="fast"))
        >>> scorer.score("Take 8 from 5 times 6.", "5 * 6 = 30. 30 - 8 = 21.").repaired_answer
        '22'
    """

    def __init__(
        self,
        config: Config | None = None,
        *,
        verifiers: Sequence[VerifierInput] = (),
        generator: GeneratorInput | None = None,
    ) -> None:
        if not isinstance(config, Config | None):
            raise ConfigError(f"A scorer takes a rafs.Config, not {type(config).__name__}.")
        self.config = config or Config()
        self._plugins = Plugins(self.config, verifiers, generator)
        self._builtin = BuiltinVerifier(self.config.models.builtin, self._plugins.encoder)
        self._settings = self._unfused_settings = self._builtin.completed(self.config)
        if self._plugins.verifiers and self.config.thresholds.step is None:
            self._settings = self._settings.replace(thresholds=dict(self.thresholds) | {"step": FUSED_STEP})
        self._calibrated = is_calibrated(self._settings, self.plugged_in, self._builtin)

    def score(
        self,
        problem: str,
        trace: TraceInput,
        samples: Sequence[TraceInput] | None = None,
        gold: Gold | None = None,
        *,
        reported_answer: str | None = None,
        finish_reason: str | None = None,
    ) -> Result:
        """Score one trace. The arguments are those of `score_trace`."""
        request = Request(
            problem, trace, () if samples is None else samples, gold, reported_answer, finish_reason
        )
        return self.score_groups([[request]])[0][0]

    def score_groups(self, groups: Sequence[Sequence[Request]]) -> list[list[Result]]:
        """Score many traces. Those of one group share a problem, and are each other's samples.

        Models are batched over the whole call, so pass a few hundred traces at a time.
        """
        results = iter(self.score_cases(self._read(groups)))
        return [list(islice(results, len(group))) for group in groups]

    @property
    def plugged_in(self) -> tuple[str, ...]:
        """The models in use that the built-in thresholds don't know."""
        return self._plugins.plugged_in

    @property
    def thresholds(self) -> Thresholds:
        """Those in force: the config's, and the defaults for these verifiers wherever it names none."""
        return self._settings.thresholds

    @property
    def builtin(self) -> BuiltinVerifier:
        """The built-in verifier, with the weights that the config names."""
        return self._builtin

    @property
    def verifier_names(self) -> list[str]:
        """The plugged-in verifiers, as `Fusion.weights` names them."""
        return [verifier.name for verifier in self._plugins.verifiers]

    def examine(self, groups: Sequence[Sequence[Request]]) -> Iterator[tuple[Result, VerifierOutputs]]:
        """Each trace's result in turn, with what each verifier said of it."""
        for result, outputs in self._examine(self._read(groups)):
            yield result, outputs.written_out()

    def score_cases(self, cases: list[Case]) -> list[Result]:
        """Score traces that have been read already. No samples are drawn for them."""
        self._plugins.prepare()
        return [result for result, _ in self._examine(cases)]

    def _read(self, groups: Sequence[Sequence[Request]]) -> list[Case]:
        self._plugins.prepare()
        return read_groups(self._plugins.with_samples(groups))

    def _examine(self, cases: list[Case]) -> Iterator[tuple[Result, VerifierOutputs]]:
        edits = [replay_edits(case.derivation) for case in cases]
        observed = self._plugins.observe(cases, edits)
        verified, prose = self._verify(cases), self._prose(cases)
        derived = self._derived(cases, verified)
        entailed = self._entailments(cases, derived)
        for at, (case, outputs) in enumerate(zip(cases, verified, strict=True)):
            valid = validity(outputs, self.config.fusion)
            counterfactuals = [edit.record() for edit in edits[at]] + (observed[at] if observed else [])
            is_posed = bool(case.derivation.problem.sentences)
            components = {
                "validity": valid.overall if case.derivation.passage.sentences else None,
                "support": support(derived[at], entailed[at], counterfactuals) if is_posed else None,
                "consensus": consensus(case.derivation, case.pool),
                "stability": stability(case.derivation, case.pool, prose),
            }
            rounded = {name: value and round(value, DIGITS) for name, value in components.items()}
            interventions = len((observed or edits)[at])
            yield (
                self._result(case, valid, Components(**rounded), counterfactuals, interventions, outputs),
                outputs,
            )

    def _verify(self, cases: list[Case]) -> list[VerifierOutputs]:
        traces = [ParsedTrace(case.request.problem, case.derivation, case.pool) for case in cases]
        builtin = dict(zip(traces, run_verifier(self._builtin, traces), strict=True))
        outputs = {trace: {self._builtin.name: output} for trace, output in builtin.items()}
        if self.config.cascade:
            traces = [trace for trace in traces if not is_settled(trace.derivation, builtin[trace])]
        for verifier in self._plugins.verifiers if traces else ():
            for trace, output in zip(traces, run_verifier(verifier, traces), strict=True):
                outputs[trace][verifier.name] = output
        return [VerifierOutputs.of(trace.derivation, own) for trace, own in outputs.items()]

    def _derived(self, cases: list[Case], verified: list[VerifierOutputs]) -> list[float]:
        """The probability that each answer is derived from its problem. With `default`, prose counts too."""
        derived, embedder = [outputs.support for outputs in verified], self._plugins.embedder
        if embedder is None:
            return derived
        texts = {
            at: text
            for at, case in enumerate(cases)
            if (text := prose_to_embed(case.derivation, derived[at]))
        }
        vectors = embedder.embed([*texts.values(), *(cases[at].derivation.problem.text for at in texts)])
        for row, at in enumerate(texts):
            derived[at] *= relevance(float(vectors[row] @ vectors[len(texts) + row]))
        return derived

    def _entailments(self, cases: list[Case], derived: list[float]) -> list[float]:
        """No model is asked about a trace whose support is already next to nothing."""
        hopeful = (case for case, probability in zip(cases, derived, strict=True) if probability > UNMEASURED)
        questions = {
            case: pair for case in hopeful if (pair := prose_question(case.derivation, case.derived))
        }
        replies = dict(zip(questions, self._plugins.entails(list(questions.values())), strict=True))
        return [entailment(case.derivation, case.derived, case.lapses, replies.get(case)) for case in cases]

    def _prose(self, cases: list[Case]) -> dict[Pair, float]:
        embedder, nli = self._plugins.embedder, self._plugins.nli
        if embedder is None or nli is None:
            return {}
        pairs = [pair for case in cases for pair in prose_pairs(case.derivation, case.pool)]
        return compare_prose(pairs, embedder, nli) if pairs else {}

    def _result(
        self,
        case: Case,
        valid: Validity,
        components: Components,
        counterfactuals: list[Counterfactual],
        interventions: int,
        outputs: VerifierOutputs,
    ) -> Result:
        unasked = [name for name in self.verifier_names if name not in (*outputs.by_name, *outputs.silent)]
        verdict = decide(
            case,
            valid,
            components,
            interventions,
            self._settings if len(outputs.by_name) > 1 else self._unfused_settings,
            notes=outputs.notes,
            support_notes=outputs.support_notes,
        )
        correct, quadrant = grade(case, verdict, valid.overall, self.config.base_rate)
        return Result(
            score=verdict.score,
            decision=verdict.decision,
            basis=verdict.basis,
            reasons=verdict.reasons
            + caveats(case, outputs.silent if valid.steps else (), unasked, calibrated=self._calibrated),
            failure=verdict.failure,
            suspect_step=verdict.suspect_step,
            problem=case.request.problem,
            steps=describe_steps(case.derivation, valid),
            components=components,
            n_samples=len(case.pool),
            counterfactuals=counterfactuals,
            answer=case.derivation.trace.answer,
            derived_answer=case.derived.text,
            repaired_answer=case.derived.repaired,
            answer_correct=correct,
            quadrant=quadrant,
            models=self._plugins.names,
            calibrated=self._calibrated,
        )


@lru_cache(maxsize=4)
def scorer_for(config: Config) -> Scorer:
    """The one scorer of these settings, so that its models are loaded once a process."""
    return Scorer(config)


@cache
def _preset(preset: Preset) -> Config:
    return Config(preset=preset)


def shared_scorer(preset: Preset = "default") -> Scorer:
    """The scorer that `score_trace` uses."""
    return scorer_for(_preset(preset))


def score_trace(
    problem: str,
    trace: TraceInput,
    samples: Sequence[TraceInput] | None = None,
    gold: Gold | None = None,
    preset: Preset = "default",
    reported_answer: str | None = None,
    finish_reason: str | None = None,
) -> Result:
    """Tell whether a trace's reasoning supports its answer.

    Args:
        problem: The problem, as text or chat messages.
        trace: The model's solution, as text, a list of steps or chat messages.
        samples: Other solutions of the same problem. They give consensus and stability, and sharpen validity.
        gold: A reference answer. It fills `answer_correct` and `quadrant`, and changes nothing else.
        preset: `default`; `fast`, which imports no torch and downloads nothing; or `accurate`, for a GPU.
        reported_answer: The model's answer, where it is kept apart from the text.
        finish_reason: As the server gave it. `length` marks the trace as cut off.

    Returns:
        The score, the decision, the suspect step and the evidence for them.

    Example:
        >>> result = score_trace("Take 8 from 5 times 6.", "5 * 6 = 32. 32 - 8 = 22.", preset="fast")
        >>> result.decision, result.failure, result.suspect_step
        ('review', 'silent_failure', 0)
    """
    return shared_scorer(preset).score(
        problem, trace, samples, gold, reported_answer=reported_answer, finish_reason=finish_reason
    )
