"""A process reward model in this process, rebuilt from its weights so that none of its own code runs."""

from collections.abc import Sequence
from typing import Any

import torch
from safetensors import safe_open
from transformers import AutoModel, AutoModelForCausalLM, AutoModelForTokenClassification

from rafs.errors import ModelError
from rafs.models.runtime import batches, config_file, load_pretrained, read_config
from rafs.verifiers.prm_formats import PrmFormat, format_by_name, head_outputs
from rafs.verifiers.prm_layout import Window

# The linear layers of each known head, which a ReLU joins.
_HEADS: dict[PrmFormat, tuple[str, ...]] = {"qwen": ("score.0", "score.2"), "skywork": ("v_head.summary",)}


class LocalHead:
    """A backbone and its step head.

    Args:
        name: The checkpoint. Its format is told from the weights that it holds.
        signs: For a language model that has no other head, the tokens of `+` and `-`.
    """

    def __init__(self, name: str, signs: Sequence[int] = ()) -> None:
        config = read_config(name)
        self.format: PrmFormat = "tokens"
        self._layers: list[tuple[torch.Tensor, torch.Tensor]] = []
        if signs:
            # Only two rows of the vocabulary's logits are needed, so the rest are never computed.
            model = load_pretrained(AutoModelForCausalLM, name)
            head, rows = model.get_output_embeddings(), list(signs)
            weight = head.weight.detach()[rows].float()
            bias = weight.new_zeros(2) if head.bias is None else head.bias.detach()[rows].float()
            self._model, self._layers, classes = model.base_model, [(weight, bias)], 2
        elif format_by_name(name, config) == "tokens":
            self._model = load_pretrained(AutoModelForTokenClassification, name)
            classes = self._model.config.num_labels
        else:
            self._model = load_pretrained(AutoModel, name)
            self.format, self._layers = _read_head(name, self._model.device)
            classes = len(self._layers[-1][0])
        if classes not in ((2,) if self.format == "qwen" else (1, 2)):
            raise ModelError(f"it is not a process reward model: its head has {classes} outputs")
        self._model.config.use_cache = False
        self._valid = 0 if signs else head_outputs(self.format, config)[1]

    def probabilities(self, windows: Sequence[Window], context: int) -> list[list[float]]:
        """For each window, the probability of a valid step at each of its marks."""
        found = {}
        for indices, width in batches([len(window.ids) for window in windows], context):
            rows = [windows[index].ids for index in indices]
            ids = torch.tensor([row + [0] * (width - len(row)) for row in rows], device=self._model.device)
            mask = torch.tensor(
                [[1] * len(row) + [0] * (width - len(row)) for row in rows], device=ids.device
            )
            output: Any = self._model(input_ids=ids, attention_mask=mask)
            states = output.last_hidden_state if self._layers else output.logits
            for index, row in zip(indices, states, strict=True):
                found[index] = self._read(row[[mark.position for mark in windows[index].marks]].float())
        return [found[index] for index in range(len(windows))]

    def _read(self, values: torch.Tensor) -> list[float]:
        for depth, (weight, bias) in enumerate(self._layers):
            values = torch.nn.functional.linear(values.relu() if depth else values, weight, bias)
        if not values.isfinite().all():
            raise ModelError("its scores are not finite")
        shares = values[:, 0].sigmoid() if values.shape[1] == 1 else values.softmax(-1)[:, self._valid]
        return shares.tolist()


def _read_head(name: str, device: torch.device) -> tuple[PrmFormat, list[tuple[torch.Tensor, torch.Tensor]]]:
    tensors = {key: tensor.to(device, torch.float32) for key, tensor in _head_tensors(name).items()}
    for form, layers in _HEADS.items():
        if all(f"{layer}.{part}" in tensors for layer in layers for part in ("weight", "bias")):
            return form, [(tensors[f"{layer}.weight"], tensors[f"{layer}.bias"]) for layer in layers]
    raise ModelError(
        "it is not a process reward model: it has no trained head that scores steps. "
        "If it scores by + and -, state its format. A chat model can serve as the judge instead"
    )


def _head_tensors(name: str) -> dict[str, torch.Tensor]:
    folder = config_file(name).parent
    prefixes = tuple(layer for layers in _HEADS.values() for layer in layers)
    tensors: dict[str, torch.Tensor] = {}
    if files := list(folder.glob("model*.safetensors")):
        for file in files:
            with safe_open(file, "pt") as stored:
                keys = stored.keys()
                tensors |= {key: stored.get_tensor(key) for key in keys if key.startswith(prefixes)}
    else:
        for file in folder.glob("pytorch_model*.bin"):
            state = torch.load(file, map_location="cpu", weights_only=True, mmap=True)
            tensors |= {key: tensor for key, tensor in state.items() if key.startswith(prefixes)}
    return tensors
