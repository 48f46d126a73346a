"""Very large layers. As a benchmark, it also holds the time at 240 MP to 11 times that at 24."""

import concurrent.futures
import contextlib
import os
import re
import time

import numpy as np
from desktop import plug_in_processes
from gi.repository import Gegl, Gimp
from harness import STIR, SWIRL, apply, note, photograph, select, wait_for

GREY, RGB = Gimp.ImageBaseType.GRAY, Gimp.ImageBaseType.RGB
STIRRED = "stir radius=0.2 strength=1 0.1,0.3 0.5,0.6 0.9,0.4"


def enlarged(width, height, times, base):
    image = Gimp.Image.new(width * times, height * times, base)
    image.undo_disable()
    kind = Gimp.ImageType.GRAY_IMAGE if base == GREY else Gimp.ImageType.RGB_IMAGE
    layer = Gimp.Layer.new(image, "Source", width * times, height * times, kind, 100,
                           Gimp.LayerMode.NORMAL)
    image.insert_layer(layer, None, 0)
    values, buffer = photograph(width, height), layer.get_buffer()
    for top in range(0, height, 32):
        band = values[top:top + 32, :, :layer.get_bpp()].repeat(times, 0).repeat(times, 1)
        buffer.set(Gegl.Rectangle.new(0, top * times, band.shape[1], band.shape[0]),
                   "Y' u8" if base == GREY else "R'G'B' u8", band.tobytes())
        buffer.flush()
    return layer


def peak_megabytes():
    status, peak = wait_for(plug_in_processes, "the plug-in")[0] / "status", 0
    with contextlib.suppress(OSError, TypeError):  # it has ended
        while True:
            peak = int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6
            time.sleep(0.02)
    return peak


def rows_above(layer, share):
    rows = Gegl.Rectangle.new(0, int(layer.get_height() * share) - 8, layer.get_width(), 8)
    return np.frombuffer(layer.get_buffer().get(rows, 1, "Y' u8", Gegl.AbyssPolicy.NONE), np.uint8)


def measure(name, layer, **settings):
    """Returns the seconds that a call takes, having checked its result and its memory."""
    with concurrent.futures.ThreadPoolExecutor() as pool:
        peak, start = pool.submit(peak_megabytes), time.monotonic()
        result = apply(name, layer, **settings)
        seconds = time.monotonic() - start
    megapixels = layer.get_width() * layer.get_height() / 1e6
    allowed = 2 * megapixels * layer.get_bpp() + 300
    note(f"{name}, {megapixels:.0f} MP: {seconds:.1f} s, {peak.result():.0f} MB of {allowed:.0f}")
    assert peak.result() <= allowed
    assert not np.array_equal(rows_above(layer, 0.5), rows_above(result, 0.5))
    assert (rows_above(result, 1) > 0).mean() > 0.9  # a new layer is black until it is written
    layer.get_image().remove_layer(result)
    return seconds


def compare_sizes(base, selected):
    seconds = []
    for width, height, times in (1500, 1000, 4), (1582, 1054, 12):
        layer = enlarged(width, height, times, base)
        if selected:
            select(layer.get_image(), *(size * times // 3 for size in (width, height) * 2))
        seconds.append([measure(SWIRL, layer), measure(STIR, layer, gestures=STIRRED)])
        layer.get_image().delete()
    ratios = np.divide(seconds[1], seconds[0])
    note(f"times as long: {ratios.round(1)}")
    assert "STIRRY_TIMED" not in os.environ or ratios.max() <= 11


def test_240_megapixels():
    compare_sizes(RGB, selected=False)


def test_240_megapixels_with_a_selection():
    compare_sizes(RGB, selected=True)


def test_240_megapixels_of_grey_with_a_selection():
    compare_sizes(GREY, selected=True)


def test_a_panorama_of_30000_by_2000():
    layer = enlarged(1500, 100, 20, RGB)
    measure(SWIRL, layer)
    measure(STIR, layer, gestures="push radius=0.3 0.5,0.5 0.51,0.6")
