import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from rafs.config import Models
from rafs.errors import ModelError
from rafs.models import Embedder, Encoder, Entailment

TOLERANCE = 0.02
PAIRS = [
    ("Mira bought a bicycle and rode it home.", "Mira bought something."),
    ("The shop is shut on Sunday.", "The shop is open on Sunday."),
    ("It rained. " * 12 + "Then the baker sold most of the bread.", "Some bread may be left."),
]


@pytest.fixture(scope="module")
def nli():
    return Entailment(Models().nli)


@pytest.fixture(scope="module")
def embedder():
    return Embedder(Models().embedding)


def test_importing_and_naming_models_loads_nothing():
    code = (
        "import sys, rafs.models as m; m.Entailment('a'); m.Embedder('b'); m.language_model('c');"
        "sys.exit(any(name in sys.modules for name in ('torch', 'transformers', 'openai')))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_tells_entailment_from_contradiction(nli):
    follows, contradicts, _ = nli.relations(PAIRS)
    assert follows.entailment > 0.9 > 0.1 > follows.contradiction
    assert contradicts.contradiction > 0.9 > 0.1 > contradicts.entailment


def test_entailment_is_the_same_in_a_batch_and_alone_on_threads(nli):
    with ThreadPoolExecutor(3) as pool:
        alone = [found for [found] in pool.map(nli.entails, [[pair] for pair in PAIRS])]
    assert nli.entails(PAIRS * 2) == pytest.approx(alone * 2, abs=TOLERANCE)


def test_a_long_premise_keeps_its_end(nli):
    premise = "The weather was mild. " * 5000 + "The shop is shut on Sunday."
    assert nli.relations([(premise, "The shop is open on Sunday.")])[0].contradiction > 0.5


def test_embeddings_are_unit_rows_whatever_the_batch(embedder):
    texts = [
        "Add the two prices.",
        "Sum both costs.",
        "A triangle has three sides. " * 9,
        "Add the two prices.",
    ]
    rows = embedder.embed(texts)
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-5)
    assert rows[0] @ rows[1] > rows[0] @ rows[2] + 0.2
    assert rows == pytest.approx(np.vstack([embedder.embed([text]) for text in texts]), abs=TOLERANCE)


def test_each_token_has_its_end_and_a_vector_that_depends_on_its_context():
    texts = ["Ann has 3 pens", "Ann sold 3 pens", "", "\ud800 </s>", "pens " * 9000]
    has, sold, empty, odd, long = Encoder(Models().encoder).encode(texts)
    assert has.ends[:3] == [3, 7, 9] and has.ends[-1] == len(texts[0])
    assert np.abs(has.vectors[2] - sold.vectors[2]).max() > 0.5
    assert not empty.ends and odd.ends[-1] == len(texts[3]) and len(long.ends) < 256
    for tokens in (has, sold, empty, odd, long):
        assert len(tokens.vectors) == len(tokens.ends) and np.isfinite(tokens.vectors).all()


def test_any_text_is_read(nli, embedder):
    texts = ["", "\0", "\ud800 [SEP]"]
    assert np.isfinite(embedder.embed(texts)).all()
    assert all(0 <= found <= 1 for found in nli.entails([(text, text) for text in texts]))
    assert nli.entails([]) == [] and len(embedder.embed([])) == 0


def test_a_pickle_leaves_the_weights_behind(nli):
    expected = nli.entails(PAIRS[:1])
    stored = pickle.dumps(nli)
    assert len(stored) < 1000
    assert pickle.loads(stored).entails(PAIRS[:1]) == pytest.approx(expected)


def test_a_model_that_cannot_be_loaded_is_an_error(tmp_path):
    with pytest.raises(ModelError, match="can't load the model"):
        Embedder(str(tmp_path)).embed(["a"])
    with pytest.raises(ModelError, match="no such folder"):
        Entailment(str(tmp_path / "missing")).entails(PAIRS)
    with pytest.raises(ModelError, match="no trained weights for classifier"):
        Entailment(Models().embedding).entails(PAIRS)
