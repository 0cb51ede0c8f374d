"""The models that a scorer uses beside the built-in verifier."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from rafs.config import Config, Fusion, Models, ModelSpec, VerifierSpec
from rafs.counterfactuals import Edit
from rafs.counterfactuals.generator import Generator
from rafs.counterfactuals.interventions import Intervention, interventions
from rafs.errors import ConfigError
from rafs.models import Cache, Embedder, Encoder, Entailment, LanguageModel, language_model
from rafs.models.families import check_independent
from rafs.models.keys import check_keys
from rafs.result import Counterfactual
from rafs.scorer.cases import Case
from rafs.scorer.request import Request
from rafs.verifiers import Verifier, is_verifier
from rafs.verifiers.judge import Judge
from rafs.verifiers.prm import ProcessRewardModel

VerifierInput = Verifier | VerifierSpec | str
GeneratorInput = LanguageModel | ModelSpec | str


class Plugins:
    """Builds them from the settings. None is loaded before it is needed.

    Verifiers that are passed in join those of the settings; a generator takes the place of theirs.
    """

    def __init__(
        self, config: Config, verifiers: Sequence[VerifierInput], generator: GeneratorInput | None
    ) -> None:
        models = self._models = config.models
        cache = Cache.from_setting(models.cache)
        neural = config.preset != "fast"
        self.nli = Entailment(models.nli) if neural else None
        self.embedder = Embedder(models.embedding) if neural else None
        self.encoder = Encoder(models.encoder) if neural else None
        self._generator = _generator(models.generator if generator is None else generator, models, cache)
        self._judge = Judge(models.judge, cache=cache) if models.judge else None
        validator = Judge(models.validator, cache=cache) if models.validator else self._judge
        self._validator = validator if self._generator and models.interventions else None
        if isinstance(verifiers, str) or not isinstance(verifiers, Sequence):
            raise ConfigError(f"verifiers must be a list, not {type(verifiers).__name__}")
        steps = [_verifier(verifier, cache) for verifier in (*models.verifiers, *verifiers)]
        self._prm: Verifier | None = None
        if config.preset == "accurate":
            # The user may have listed the same model, with a server or settings of their own.
            self._prm = next((one for one in steps if one.name == models.prm.name), None)
            if self._prm is None:
                self._prm = ProcessRewardModel(models.prm, cache=cache)
                steps.insert(0, self._prm)

        self.verifiers: list[Verifier] = [*steps, self._judge] if self._judge else steps
        """Their names are distinct: fusion weights are kept by name."""
        _check_names([verifier.name for verifier in self.verifiers])
        sampler = self._generator.model.spec if self._generator else None
        check_keys([sampler, *map(_described, filter(None, [*self.verifiers, self._validator]))])
        if not models.allow_shared_family:
            self._check_families()

        local = config.preset_models
        roles = {
            "judge": self._judge and self._judge.name,
            "validator": self._validator and self._validator.name,
            "generator": self._generator and self._generator.model.spec.name,
        }
        named = {role: name for role, name in roles.items() if name}
        numbered = {f"verifier_{at + 1}" if at else "verifier": one.name for at, one in enumerate(steps)}
        self.names = local | numbered | named
        """Every model by its role, for `Result.models`."""
        unusual = {role: name for role, name in local.items() if name != getattr(Models(), role)}
        others = [f"{role}:{name}" for role, name in (unusual | named).items() if role != "judge"]
        self.plugged_in = tuple(sorted([verifier.name for verifier in self.verifiers] + others))
        """The models that the built-in thresholds don't know: verifiers by name, others as `role:name`."""

    def prepare(self) -> None:
        """Load the preset's reward model first, so that nothing is downloaded or paid for if it can't fit."""
        if isinstance(self._prm, ProcessRewardModel):
            self._prm.load()

    def with_samples(self, groups: Sequence[Sequence[Request]]) -> Sequence[Sequence[Request]]:
        """The groups, with samples drawn for the traces that have too few. A problem's draws are shared."""
        if self._generator is None:
            return groups

        def lacking(request: Request, group: Sequence[Request]) -> int:
            wanted = self._models.samples if request.problem.strip() else 0
            return max(0, wanted - len(group) - len(request.samples))

        most: defaultdict[str, int] = defaultdict(int)
        for group in groups:
            for request in group:
                most[request.problem] = max(most[request.problem], lacking(request, group))
        drawn: defaultdict[str, list[str]] = defaultdict(list)
        for count in set(most.values()) - {0}:
            problems = [problem for problem in most if most[problem] == count]
            drawn.update(zip(problems, self._generator.sample(problems, count), strict=True))
        return [
            [
                replace(one, samples=(*one.samples, *drawn[one.problem][: lacking(one, group)]))
                for one in group
            ]
            for group in groups
        ]

    def entails(self, pairs: Sequence[tuple[str, str]]) -> Sequence[float | None]:
        """For each `(reasoning, conclusion)` in prose, the probability that it follows, if a model can say.

        The judge is asked first, and the NLI model wherever the judge gives no verdict.
        """
        found: list[float | None] = self._judge.entails(pairs) if self._judge else [None] * len(pairs)
        if self.nli:
            unsettled = [at for at, verdict in enumerate(found) if verdict is None]
            for at, verdict in zip(unsettled, self.nli.entails([pairs[at] for at in unsettled]), strict=True):
                found[at] = verdict
        return found

    def observe(
        self, cases: Sequence[Case], edits: Sequence[Sequence[Edit]]
    ) -> list[list[Counterfactual]] | None:
        """For each case, the valid interventions that the generator continued. `None` with no generator."""
        if self._generator is None or not self._models.interventions:
            return None
        planned = [
            interventions(case.request.problem, case.derivation, own, self._models.interventions)
            for case, own in zip(cases, edits, strict=True)
        ]
        vetted = self._vetted([one for own in planned for one in own])
        seen = dict(zip(vetted, self._generator.observe(vetted, self._models.continuations), strict=True))
        return [[found for one in own if (found := seen.get(one))] for own in planned]

    def _vetted(self, planned: list[Intervention]) -> list[Intervention]:
        """Only a verdict against an edit removes it: the edits keep the paper's rules by construction."""
        if self._validator is None:
            return planned
        verdicts = self._validator.validate([one.for_review() for one in planned])
        return [
            one for one, verdict in zip(planned, verdicts, strict=True) if verdict is None or verdict >= 0.5
        ]

    def _check_families(self) -> None:
        """A judge that also validates is one model in two roles, which the user chose by naming no other."""
        check_independent(
            {
                "generator": [self._generator.model.spec] if self._generator else [],
                "validator": [self._validator.spec] if self._validator else [],
                "verifier": [
                    spec
                    for verifier in self.verifiers
                    if verifier is not self._validator and (spec := _described(verifier))
                ],
            }
        )


def _generator(given: GeneratorInput | None, models: Models, cache: Cache | None) -> Generator | None:
    if given is None:
        return None
    model = language_model(given, cache=cache) if isinstance(given, str | ModelSpec) else given
    if not isinstance(model, LanguageModel):
        raise ConfigError(
            f"a generator is a name, a ModelSpec or a LanguageModel, not {type(given).__name__}"
        )
    if model.temperature == 0 and models.samples > 1:
        raise ConfigError(
            "at temperature 0 the generator's samples would all be one: raise it, or set samples to 1"
        )
    return Generator(model, models.instruction)


def _verifier(given: VerifierInput, cache: Cache | None) -> Verifier:
    if isinstance(given, str | VerifierSpec):
        return ProcessRewardModel(given, cache=cache)
    if not is_verifier(given):
        raise ConfigError(
            f"a verifier is a name, a VerifierSpec or has `name` and `verify`: not {type(given).__name__}"
        )
    return given


def _described(verifier: Verifier) -> ModelSpec | None:
    """A verifier of the user's own has a family only if it states one."""
    if isinstance(verifier, Judge | ProcessRewardModel):
        return verifier.spec
    family = getattr(verifier, "family", None)
    return ModelSpec(name=verifier.name, family=family) if family else None


def _check_names(names: list[str]) -> None:
    for at, name in enumerate(names):
        if name in (Fusion.BUILTIN, "shipped", *names[:at]):
            raise ConfigError(f"two verifiers are named '{name}'")
