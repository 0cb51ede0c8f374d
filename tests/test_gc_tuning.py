import gc
from concurrent.futures import ThreadPoolExecutor

import pytest

from rafs import InputError, score_traces
from rafs.gc_tuning import infrequent_gc
from rafs.rewards import Rewarder


@pytest.fixture(params=[(700, 10, 10), (0, 10, 10), (10**6, 5, 5)])
def threshold(request):
    usual = gc.get_threshold()
    gc.set_threshold(*request.param)
    yield gc.get_threshold()
    gc.set_threshold(*usual)


def test_scoring_on_many_threads_leaves_the_collector_as_it_was(threshold):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(Rewarder().reward, ["Double 21."] * 64, ["21 * 2 = 42"] * 64))
    score_traces([{"problem": "Double 21.", "trace": "21 * 2 = 42"}], preset="fast")
    assert gc.get_threshold() == threshold


def test_so_does_an_error(threshold):
    with pytest.raises(InputError), infrequent_gc():
        raise InputError("bad")
    assert gc.get_threshold() == threshold
