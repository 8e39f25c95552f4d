import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokermodel.charts import strategy_colours
from pokermodel.charts.theme import PALETTE

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
# Ottosson's OKLab, in which a distance of about 0.02 is just noticeable.
CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]])
OKLAB = np.array([[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]])


def seen(colour, vision):
    srgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)
    return OKLAB @ np.cbrt(CONES @ np.clip(VISIONS[vision] @ linear, 0, 1))


@pytest.mark.parametrize("vision", VISIONS)
@pytest.mark.parametrize(("count", "distance"), [(11, 0.07), (len(PALETTE), 0.05)])
def test_colours_stay_apart_for_colour_blind_viewers(vision, count, distance):
    for one, other in itertools.combinations(PALETTE[:count], 2):
        assert np.linalg.norm(seen(one, vision) - seen(other, vision)) > distance, (one, other)


def test_a_strategy_keeps_its_colour_in_any_company():
    alone = strategy_colours(["bluffer"])["bluffer"]
    assert (
        strategy_colours(["mine", "yours", "bluffer(probability=0.3)"])["bluffer(probability=0.3)"] == alone
    )
    assert strategy_colours(["bluffer(probability=0.3)", "rational", "bluffer"])["bluffer"] == alone


@given(
    st.lists(st.sampled_from(["rational", "bernoulli", "bluffer", "bluffer(a=1)"]) | st.text(), max_size=60)
)
def test_labels_in_one_chart_always_differ(labels):
    colours = strategy_colours([*labels, *map(str, range(30))])
    assert len(set(colours.values())) == len(colours)
