import numpy as np
import pytest

from dbm_perception.camera.rate_limit import RateLimit
from dbm_perception.errors import DbmError
from dbm_perception.settings import Settings


@pytest.mark.parametrize(
    ("camera", "limit", "admitted"), [(30, 10, 10), (25, 10, 10), (10, 10, 10), (5, 10, 5), (30, 0, 30)]
)
def test_the_lower_of_the_two_rates_gets_through_whatever_the_jitter(camera, limit, admitted):
    arrivals = (np.arange(20 * camera) + np.random.default_rng(0).uniform(-0.2, 0.2, 20 * camera)) / camera

    assert sum(map(RateLimit(limit).admits, arrivals)) == pytest.approx(20 * admitted, abs=1)


def test_a_pause_saves_up_no_burst():
    limit = RateLimit(5)

    assert [limit.admits(time) for time in (0, 60, 60.01, 60.02)] == [True, True, False, False]


def test_a_rate_at_which_views_would_time_out_is_refused():
    cameras = {"cameras": ["a"], "camera.a.topic": "a"}

    assert Settings.from_flat(cameras | {"max_rate": 2}).max_rate == 2
    with pytest.raises(DbmError, match="max_rate must be 0, or at least 2: views would time out"):
        Settings.from_flat(cameras | {"max_rate": 1})
