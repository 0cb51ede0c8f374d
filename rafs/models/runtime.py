"""What every model that runs in this process shares: loading, precision and batching."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from rafs.errors import ModelError
from rafs.models.cache import file_stamps

if TYPE_CHECKING:
    import torch

T = TypeVar("T")

# Inputs are padded to a multiple of this many tokens, so that similar lengths share a batch.
LENGTH_STEP = 16
# The most tokens in one forward pass, unless a single input is longer. It bounds memory.
BATCH_TOKENS = 8192
DEFAULT_CONTEXT = 4096
"""Assumed for a model that states no limit."""

# transformers changes process-wide state while it loads a model, so two loads must not overlap.
_LOADING = threading.RLock()


class Lazy(Generic[T]):
    """A model that is loaded on first use, and that one thread uses at a time.

    Fast tokenizers fail when two threads call them, and torch already spreads one call over the cores.
    """

    def __init__(self, name: str, load: Callable[[], T]) -> None:
        self._name = name
        self._load = load
        self._loaded: T | None = None
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle without the weights. Another process loads its own."""
        return Lazy, (self._name, self._load)

    @contextmanager
    def use(self) -> Iterator[T]:
        """Lock the model, loading it if need be. A failure to load or to run it raises `ModelError`."""
        with self._lock:
            if self._loaded is None:
                with _LOADING, _loading(self._name), _quiet():
                    self._loaded = self._load()
            import torch

            with _as_model_error(f"the model '{self._name}' failed"), torch.inference_mode():
                yield self._loaded


@contextmanager
def _as_model_error(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise ModelError(f"{what}: {error}") from error


@contextmanager
def _loading(name: str) -> Iterator[None]:
    with _as_model_error(f"can't load the model '{name}'"):
        if name.startswith((".", "/", "~")) and not Path(name).is_dir():
            raise ModelError("there is no such folder")
        yield


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the library's progress bars and load reports: missing weights become our own error."""
    from transformers.utils import logging

    verbosity, hook = logging.get_verbosity(), logging.set_tqdm_hook(_no_bar)
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)


def _no_bar(factory: Callable[..., Any], args: tuple[Any, ...], options: dict[str, Any]) -> Any:
    return factory(*args, **options | {"disable": True})


def placement() -> tuple["torch.device", "torch.dtype"]:
    """The device and dtype to use. bfloat16 needs hardware support, since emulating it is slower."""
    import torch

    if torch.cuda.is_available():
        device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        device, native = "mps", False
    else:
        device, native = "cpu", torch.cpu._is_avx512_bf16_supported()
    return torch.device(device), torch.bfloat16 if native else torch.float32


def load_pretrained(architecture: Any, name: str, **options: Any) -> Any:
    """Load a checkpoint, with no remote code.

    transformers fills missing weights with random numbers, whose output would pass for scores, so a
    checkpoint that lacks any is refused.
    """
    device, dtype = placement()
    model, report = architecture.from_pretrained(
        name, dtype=dtype, trust_remote_code=False, output_loading_info=True, **options
    )
    if missing := sorted(report["missing_keys"]):
        raise ModelError(f"it has no trained weights for {', '.join(missing[:4])}")
    return model.to(device).eval()


def fingerprint(name: str) -> list[object]:
    """A checkpoint's identity for cache keys: its folder, and the dates of its files if it is local."""
    folder = config_file(name).parent.resolve()
    return [str(folder), *(file_stamps(folder) if Path(name).is_dir() else [])]


def config_file(name: str) -> Path:
    """A checkpoint's `config.json`. That of a hub model lies in a folder named after its revision."""
    if Path(name).is_dir():
        return Path(name, "config.json")
    from huggingface_hub import hf_hub_download

    with _loading(name):
        return Path(hf_hub_download(name, "config.json"))


def read_config(name: str) -> dict[str, Any]:
    """A checkpoint's configuration, without importing transformers."""
    path = config_file(name)
    with _loading(name):
        return dict(json.loads(path.read_bytes()))


def context_length(name: str) -> int:
    """The most tokens that a checkpoint reads."""
    config = read_config(name)
    config = config.get("text_config", config)
    return int(config.get("max_position_embeddings") or config.get("n_positions") or DEFAULT_CONTEXT)


def batches(
    lengths: Sequence[int], limit: int, *, step: int = LENGTH_STEP
) -> Iterator[tuple[list[int], int]]:
    """Group inputs of like length, as their indices and the width, at most `limit`, to pad them to.

    An input's width depends on its own length alone, so its neighbours don't change how it is padded.
    """
    by_width: defaultdict[int, list[int]] = defaultdict(list)
    for index, length in enumerate(lengths):
        by_width[min(limit, length + -length % step)].append(index)
    for width, indices in by_width.items():
        size = max(1, BATCH_TOKENS // width)
        for start in range(0, len(indices), size):
            yield indices[start : start + size], width


def encode_batches(
    tokenizer: Any, *texts: Sequence[str], limit: int, device: "torch.device"
) -> Iterator[tuple[list[int], dict[str, "torch.Tensor"]]]:
    """Tokenise texts, or pairs of them, for an encoder: each batch's indices and its padded tensors."""
    encoded = tokenizer(*texts, truncation=True, max_length=limit, split_special_tokens=True)
    for indices, width in batches([len(ids) for ids in encoded["input_ids"]], limit):
        rows = {key: [values[index] for index in indices] for key, values in encoded.items()}
        padded = tokenizer.pad(rows, padding="max_length", max_length=width, return_tensors="pt")
        yield indices, dict(padded.to(device))


def encodable(text: str) -> str:
    """The text without lone surrogates, which tokenizers and servers reject."""
    return text.encode(errors="replace").decode()
