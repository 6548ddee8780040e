import numpy as np

from inkgraph import kernels


def first(values):
    return values[1:][0]


def test_this_numba_has_the_private_options():
    """Without them all is still right, but slower."""
    assert all(hasattr(kernels._OPTIONS, name) for name in kernels._PRIVATE)


def test_a_private_option_that_numba_has_dropped_is_left_out(monkeypatch):
    monkeypatch.setattr(kernels, "_PRIVATE", ("_dropped",))
    assert kernels._compiled(first, _dropped=False)(np.arange(3)) == 1


def test_compiling_is_announced_once_and_again_after_a_pause(monkeypatch, caplog):
    monkeypatch.setattr(first, "__module__", "inkgraph.test")
    for _ in range(2):
        monkeypatch.setattr(kernels._ANNOUNCER, "quiet_until", 0.0)
        for kind in (int, float):
            kernels._compiled(first)(np.zeros(2, kind))
    assert ["compiling" in message for message in caplog.messages] == [True, True]
