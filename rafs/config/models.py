"""Which models to use."""

from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from rafs.config.base import Settings

ACCURATE_PRM = "Qwen/Qwen2.5-Math-PRM-7B"
"""The open process reward model with the best published F1 on ProcessBench that we know, of those that fit
one GPU."""


def _name_and_address(text: str) -> dict[str, Any]:
    name, mark, rest = text.partition("@http")
    return {"name": name, "base_url": f"http{rest}"} if mark else {"name": name}


class ModelSpec(Settings):
    """A model that runs in this process or, with `base_url`, behind an OpenAI-compatible server.

    A string stands for one: `NAME`, or `NAME@URL` such as `qwen3@http://localhost:8000/v1`.
    """

    name: str = Field(min_length=1)
    """A hub name, a local folder, or the name that the server knows."""
    base_url: str | None = None
    family: str | None = Field(default=None, min_length=1)
    """The model's lineage, such as `qwen`. By default it is read from the name or the checkpoint."""
    api_key_env: str | None = Field(default=None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    """The environment variable that holds the server's key. A key itself is never a setting."""
    tokenizer: str | None = None
    """The checkpoint that a served model came from, if the server knows it by another name."""

    temperature: float | None = Field(default=None, ge=0)
    """By default 0.7 for sampling and 0 for judging."""
    top_p: float = Field(default=1, gt=0, le=1)
    max_tokens: int = Field(default=1024, ge=1)
    seed: int = 0

    concurrency: int = Field(default=8, ge=1, le=1024)
    """The most requests in flight to the server."""
    retries: int = Field(default=5, ge=0)
    timeout: float = Field(default=600, gt=0)
    """Seconds to wait for one reply."""

    @classmethod
    def parse(cls, text: str) -> Self:
        """The setting that `NAME` or `NAME@URL` stands for."""
        return cls(**_name_and_address(text))

    @model_validator(mode="before")
    @classmethod
    def _from_string_or_spec(cls, value: Any) -> Any:
        if isinstance(value, ModelSpec) and not isinstance(value, cls):
            return value.model_dump(exclude_unset=True)
        return _name_and_address(value) if isinstance(value, str) else value

    @field_validator("name")
    @classmethod
    def _is_no_address(cls, name: str) -> str:
        if "://" in name:
            raise ValueError("name the model as well as its server: NAME@http://HOST:PORT/v1")
        return name

    @field_validator("base_url")
    @classmethod
    def _is_plain_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("expected an address such as http://localhost:8000/v1")
        if parts.username or parts.password or parts.query:
            raise ValueError("an address holds no password or query: name the key's variable in api_key_env")
        return url.rstrip("/")


class JudgeSpec(ModelSpec):
    """A chat model that judges. A `ModelSpec` or a string stands for one."""

    max_tokens: int = Field(default=8192, ge=1)
    """Room to reason before the verdict."""
    window: int = Field(default=60_000, ge=2000)
    """The most characters of a trace in one request. With the reply, the default fits 32,768 tokens."""


class VerifierSpec(ModelSpec):
    """A process reward model. With `base_url`, it is behind a server such as vLLM."""

    format: Literal["qwen", "skywork", "tokens", "math-shepherd", "rlhflow"] | None = None
    """How steps are laid out and scored. By default it is read from the checkpoint."""
    separator: str = Field(default="\n", min_length=1)
    """What a token classifier was trained to see after each step."""
    context: int | None = Field(default=None, ge=64)
    """The most tokens in one pass. By default the checkpoint's own limit, up to 4,096."""


class Models(Settings):
    """Models by hub name, local folder or server. Only those of the preset are used unless named."""

    nli: str = "cross-encoder/nli-deberta-v3-small"
    embedding: str = "sentence-transformers/all-MiniLM-L6-v2"
    encoder: str = "google/flan-t5-small"
    """What the built-in verifier reads word problems with: the model that it was trained on, or a copy."""
    prm: VerifierSpec = Field(default_factory=lambda: VerifierSpec(name=ACCURATE_PRM))
    """The process reward model of the `accurate` preset. No other preset uses it."""

    builtin: str | None = None
    """A folder of other weights for the built-in verifier, as `python -m verifiers.train` writes them."""
    verifiers: tuple[VerifierSpec, ...] = ()
    judge: JudgeSpec | None = None
    """A chat model that finds the first wrong step, and judges whether the answer follows."""
    validator: JudgeSpec | None = None
    """A chat model that vets counterfactual edits. By default the judge."""
    generator: ModelSpec | None = None
    """A chat model that draws samples and continues edited traces."""

    instruction: str = "Please reason step by step, and put your final answer within \\boxed{}."
    """What the generator is told after the problem."""
    samples: int = Field(default=5, ge=1, le=1025)
    """K: the generator draws until a trace and its samples number this many."""
    interventions: int = Field(default=3, ge=0, le=64)
    """The most edits of one trace that the generator continues."""
    continuations: int = Field(default=2, ge=1, le=64)
    """How often the generator continues each edit, and each unedited control."""

    allow_shared_family: bool = False
    cache: bool | str = True
    """Whether replies are kept on disk, or the folder to keep them in."""
