"""What lm-evaluation-harness writes with `--log_samples`: a log for each task, and a file of results."""

import glob
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

from rafs.errors import InputError
from rafs.files.columns import NoTracesError, candidates, look_up
from rafs.files.layouts.base import Layout
from rafs.files.problems import option_lines
from rafs.files.rows import Fields, digest
from rafs.files.urls import as_input_error

MAX_LABEL_CHARACTERS = 40
"""The most text between a passage and its question in a prompt: room for a label such as `Question:`."""
MIN_PASSAGE_WORDS = 4
"""A shorter field that the prompt quotes is a subject or a title."""

_RESULTS_NAME = re.compile(r"results_(.+)\.json")
_SAMPLES_NAME = re.compile(r"samples_.+_([^_]+)\.jsonl")
_PRETRAINED = re.compile(r"(?:^|,)(?:pretrained|model)=([^,]+)")


class HarnessLog(Layout):
    """The harness logs the same replies once for each answer filter. Only the first filter's are kept.

    The problem comes from the data set's row, since the prompt also holds the worked examples.
    """

    name = "an lm-evaluation-harness log"
    sources: ClassVar = {"id": "doc_id", "samples": "resps", "gold": "target", "model": "model"}
    omitted = ("resps", "arguments")

    def __init__(self) -> None:
        self._first_filter: dict[bytes, object] = {}
        self._parts: dict[str, str] = {}

    @staticmethod
    def recognises(fields: Fields) -> bool:
        return "resps" in fields and "doc" in fields

    def plain_rows(self, fields: Fields) -> list[Fields]:
        doc, replies, filter_ = fields["doc"], fields["resps"], fields.get("filter")
        if self._first_filter.setdefault(digest(fields.get("doc_id"), doc, replies), filter_) != filter_:
            return []
        if not isinstance(doc, Mapping):
            raise InputError("'doc' must be an object")
        match replies:
            case [[str(), *_] as traces, *_] if not _is_log_likelihood(traces):
                own = {"id": fields.get("doc_id"), "samples": traces, "gold": fields.get("target")}
                model = {"model": fields["model"]} if "model" in fields else {}
                return [self._problem(doc, _prompt(fields.get("arguments"))) | own | model]
            case _:
                raise InputError("'resps' holds no generated text, as in a task scored by log-likelihood")

    def source(self, column: str) -> str:
        if column.startswith("doc."):
            return column
        return self.sources.get(column) or self._parts.get(column) or f"doc.{column}"

    def _problem(self, doc: Fields, prompt: str) -> dict[str, Any]:
        """The question, with the passage and the options: by their names, or by their place in the prompt."""
        found = candidates(tuple(doc))
        problem = {name: doc[name] for name in found.get("problem", ())}
        question = next((cell.strip() for cell in problem.values() if isinstance(cell, str)), "")
        before, _, after = prompt.rpartition(question) if question and question in prompt else ("", "", "")
        others = {name: cell for name, cell in doc.items() if name not in problem}
        passages = [
            name
            for name, cell in others.items()
            if name in found.get("passage", ())
            or ("gold" not in candidates((name,)) and _ends_with(before, cell))
        ]
        options = found.get("options") or [name for name, cell in others.items() if _lists(after, cell)]
        letters = {name: cell for name, cell in others.items() if len(name) == 1 and name.isupper()}
        if texts := [doc[name].strip() for name in passages if isinstance(doc[name], str)]:
            problem["passage"] = "\n".join(dict.fromkeys(texts))
            self._parts["passage"] = " and ".join(f"doc.{name}" for name in passages)
        if options or {"A", "B"} <= letters.keys():
            problem["options"] = doc[options[0]] if options else dict(sorted(letters.items()))
            self._parts["options"] = f"doc.{options[0]}" if options else "doc.A and on"
        return problem


def _is_log_likelihood(items: list[Any]) -> bool:
    return len(items) == 2 and items[1] in ("True", "False") and items[0].startswith("-")


def _prompt(arguments: Any) -> str:
    match arguments:
        case {"gen_args_0": {"arg_0": str(prompt)}} | [[str(prompt), *_], *_]:
            return prompt
    return ""


def _ends_with(before: str, cell: Any) -> bool:
    if not isinstance(cell, str) or len(cell.split(maxsplit=MIN_PASSAGE_WORDS)) < MIN_PASSAGE_WORDS:
        return False
    return cell.strip() in before[-len(cell) - MAX_LABEL_CHARACTERS :]


def _lists(after: str, cell: Any) -> bool:
    options = option_lines(cell)
    return bool(options) and all(text and text in after for _, text in options)


def is_harness_results(fields: Fields) -> bool:
    """Whether a record is the harness's file of results."""
    return (
        "results" in fields
        and isinstance(fields["results"], Mapping)
        and ("configs" in fields or "n-shot" in fields)
    )


def logged_samples(results: Fields) -> tuple[str | None, dict[str, list[Any]]]:
    """The model of a file of results, and each task's samples. Raises `NoTracesError` if it has none."""
    samples = results.get("samples")
    tasks = (
        {task: rows for task, rows in samples.items() if isinstance(rows, list)}
        if isinstance(samples, Mapping)
        else {}
    )
    if not tasks:
        raise NoTracesError(
            "these results of lm-evaluation-harness hold no replies, and no sample log lies beside them. "
            "Run the harness with --log_samples"
        )
    return model_of(results), tasks


def model_of(results: Fields) -> str | None:
    """The model that a file of results names. Its `config.model` is only the back end, such as `hf`."""
    arguments = look_up(results, "config.model_args")
    if isinstance(arguments, Mapping):
        name = arguments.get("pretrained") or arguments.get("model")
    else:
        name = match[1] if (match := _PRETRAINED.search(str(arguments))) else None
    return str(results.get("model_name") or name or "") or None


def drops_thinking(results: Fields) -> bool:
    """Whether the run set `think_end_token`, with which the harness logs no thinking."""
    arguments = look_up(results, "config.model_args") if is_harness_results(results) else None
    return (
        bool(arguments.get("think_end_token"))
        if isinstance(arguments, Mapping)
        else "think_end_token" in str(arguments)
    )


def sample_logs(path: Path) -> list[Path]:
    """The sample logs that were written with a file named `results_DATE.json`."""
    match = _RESULTS_NAME.fullmatch(path.name)
    logs = sorted(path.parent.glob(f"samples_*_{glob.escape(match[1])}.jsonl")) if match else []
    return logs if logs and is_harness_results(results_beside(logs[0])) else []


def results_beside(path: Path) -> Fields:
    """The results that were written with a sample log. Empty if there are none."""
    with as_input_error(path), suppress(OSError, ValueError):
        if match := _SAMPLES_NAME.fullmatch(path.name):
            results = json.loads(path.with_name(f"results_{match[1]}.json").read_bytes())
            return results if isinstance(results, Mapping) else {}
    return {}
