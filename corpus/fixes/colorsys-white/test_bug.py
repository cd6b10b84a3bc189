from lib import colorsys


def test_hsv_of_red():
    assert colorsys.rgb_to_hsv(1, 0, 0) == (0, 1, 1)


def test_grey_from_hls():
    assert colorsys.hls_to_rgb(0, 0.5, 0) == (0.5, 0.5, 0.5)


def test_nearly_white():
    assert colorsys.rgb_to_hls(1, 1, 0.9999999999999999)[2] == 1
