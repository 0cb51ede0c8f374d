"""A real small model, and real servers for it on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from rafs.models import ModelSpec

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STARTUP_SECONDS = 300


@pytest.fixture(scope="session")
def small_folder():
    from huggingface_hub import snapshot_download

    return Path(snapshot_download(SMALL_MODEL, allow_patterns=["*.json", "*.txt", "model.safetensors"]))


@pytest.fixture(scope="session")
def local():
    return ModelSpec(name=SMALL_MODEL)


@pytest.fixture(scope="session")
def transformers_serve(small_folder, tmp_path_factory):
    """It ignores `n`, gives no log-probabilities and can't continue a turn."""
    command = [Path(sys.executable).with_name("transformers"), "serve", SMALL_MODEL]
    with _serving(command, tmp_path_factory.mktemp("serve")) as url:
        yield ModelSpec(name=SMALL_MODEL, base_url=url)


@pytest.fixture(scope="session")
def llama_cpp(program, small_folder, tmp_path_factory):
    """It gives log-probabilities, and continues a closing assistant turn."""
    llama = program("llama-server")
    folder = tmp_path_factory.mktemp("llama")
    _write_gguf(small_folder, folder / "model.gguf")
    with _serving([llama, "-m", folder / "model.gguf", "-c", "4096", "-np", "4", "-t", "1"], folder) as url:
        yield ModelSpec(name="smollm2", base_url=url)


@pytest.fixture(params=["local", "transformers_serve", "llama_cpp"])
def real(request):
    """The small model, through each real back end."""
    return request.getfixturevalue(request.param)


@contextmanager
def _serving(command, folder):
    import httpx

    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    address, log = f"http://127.0.0.1:{port}", folder / "log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--host", "127.0.0.1", "--port", str(port)], stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + STARTUP_SECONDS
        while True:
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            try:
                httpx.get(f"{address}/health").raise_for_status()
                break
            except httpx.HTTPError:
                time.sleep(0.2)
        yield f"{address}/v1"
    finally:
        process.kill()
        process.wait()


def _write_gguf(checkpoint, path):
    """The checkpoint in llama.cpp's format, which interleaves the halves of each rotary head."""
    import gguf
    from safetensors.torch import load_file

    config, tokenizer, chat = (
        json.loads((checkpoint / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])

    vocabulary = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(vocabulary)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in vocabulary]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, tensor in load_file(checkpoint / "model.safetensors").items():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            tensor = tensor.reshape(-1, 2, half, tensor.shape[1]).transpose(1, 2).reshape(tensor.shape)
        writer.add_tensor(names.get_name(name, try_suffixes=[".weight"]), tensor.float().numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
