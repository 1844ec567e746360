import numpy as np
from matplotlib.figure import Figure

from benchtrial.report.plots.marks import log_scale


def test_a_narrow_logarithmic_axis_has_ticks_that_stand_apart():
    """Measured times can have any range, and their labels take up to a quarter of the axis."""
    axes, random = Figure().subplots(), np.random.default_rng(0)
    for low, ratio in [
        (5.7e-5, 2.55),
        *zip(10 ** random.uniform(-5, -4, 150), 5 ** random.random(150), strict=True),
    ]:
        axes.set_xlim(low, low * ratio)
        log_scale(axes, most=3)
        places = np.log(axes.xaxis.get_majorticklocs() / low) / np.log(ratio)
        assert len(places) > 1
        assert np.diff(places).min() > 0.28, (low, ratio)
