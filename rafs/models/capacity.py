"""Whether a large model fits this machine, told before its weights are downloaded."""

import logging
import shutil
from pathlib import Path

from rafs.config.models import ACCURATE_PRM
from rafs.errors import ModelError
from rafs.models.runtime import placement, read_config

_log = logging.getLogger(__name__)

GB = 10**9
WEIGHT_FILES = (".safetensors", ".bin")
# Known in advance, so that a machine which is too small is told so without a request to the hub.
PARAMETERS = {ACCURATE_PRM: 7.6e9}
# Published checkpoints are stored in half precision.
STORED_BYTES = 2
# A forward pass over a full batch needs about a tenth as much memory as the weights.
HEADROOM = 1.1
# The size is an estimate, so weights that reach this share of it count as downloaded.
DOWNLOADED = 0.9
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def check_fits(name: str) -> None:
    """Raise `ModelError` if a checkpoint fits neither memory nor disk, and log what will be downloaded."""
    parameters = PARAMETERS.get(name) or _count_parameters(name)
    device, dtype = placement()
    needed, free = parameters * dtype.itemsize * HEADROOM, _free_memory(device.type)
    if needed > free:
        where = "GPU memory" if device.type == "cuda" else "memory, as there is no CUDA GPU"
        raise ModelError(
            f"it needs about {needed / GB:.0f} GB of {where}, and {free / GB:.0f} GB are free. "
            "Use a larger GPU, a server (NAME@URL), a smaller model, or the default preset"
        )
    if not Path(name).is_dir():
        _announce_download(name, parameters * STORED_BYTES, on_cpu=device.type == "cpu")


def _count_parameters(name: str) -> int:
    import torch
    from transformers import AutoConfig, AutoModel

    config = AutoConfig.for_model(**read_config(name))
    with torch.device("meta"):
        return int(AutoModel.from_config(config, trust_remote_code=False).num_parameters())


def _free_memory(device: str) -> int:
    import psutil
    import torch

    if device == "cuda":
        return int(
            torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved() - torch.cuda.memory_allocated()
        )
    free = int(psutil.virtual_memory().available)
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else ""
    return min(free, int(limit)) if limit.isdecimal() else free


def _announce_download(name: str, size: float, *, on_cpu: bool) -> None:
    from huggingface_hub import constants, try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json")
    files = Path(config).parent.iterdir() if isinstance(config, str) else ()
    held = sum(file.stat().st_size for file in files if file.suffix in WEIGHT_FILES and file.exists())
    if held >= DOWNLOADED * size or constants.HF_HUB_OFFLINE:
        return
    folder, missing = Path(constants.HF_HUB_CACHE).absolute(), size - held
    free = shutil.disk_usage(next(path for path in (folder, *folder.parents) if path.exists())).free
    if missing > free:
        raise ModelError(
            f"it is a download of about {missing / GB:.0f} GB, and {folder} has {free / GB:.0f} GB free. "
            "Set HF_HOME to a folder on a larger disk"
        )
    slow = " There is no GPU, so it will run slowly." * on_cpu
    _log.warning("Downloading %s, about %.1f GB, to %s.%s", name, missing / GB, folder, slow)
