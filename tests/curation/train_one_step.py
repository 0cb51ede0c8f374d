"""Trains a tiny model for one step on each file, with the TRL trainer that the file is named after."""

import json
import sys
from pathlib import Path

import trl
from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, LlamaForTokenClassification, PreTrainedTokenizerFast

SETTINGS = {"max_steps": 1, "save_strategy": "no", "report_to": "none", "use_cpu": True, "bf16": False}


def trainer_for(name, dataset):
    vocabulary = {
        token: at for at, token in enumerate(["<pad>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet())])
    }
    by_bytes = Tokenizer(models.BPE(vocabulary, []))
    by_bytes.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=by_bytes,
        pad_token="<pad>",
        eos_token="</s>",
        chat_template="{% for message in messages %}{{ message.content }}</s>{% endfor %}",
    )
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = LlamaConfig(vocab_size=len(vocabulary), pad_token_id=0, eos_token_id=1, **sizes)
    shared = {"train_dataset": dataset, "processing_class": tokenizer}
    if name == "sft":
        return trl.SFTTrainer(LlamaForCausalLM(config), trl.SFTConfig(name, **SETTINGS), **shared)
    if name == "dpo":
        policy, reference = LlamaForCausalLM(config), LlamaForCausalLM(config)
        return trl.DPOTrainer(policy, reference, trl.DPOConfig(name, **SETTINGS), **shared)

    from trl.experimental.prm import PRMConfig, PRMTrainer

    return PRMTrainer(LlamaForTokenClassification(config), PRMConfig(name, **SETTINGS), **shared)


trained = {}
for file in sys.argv[1:]:
    name, suffix = file.split(".")
    load = Dataset.from_parquet if suffix == "parquet" else Dataset.from_json
    trainer = trainer_for(name, load(file, cache_dir="cache"))
    trained[file] = {"rows": len(trainer.train_dataset), "loss": trainer.train().training_loss}
Path("trained.json").write_text(json.dumps(trained))
