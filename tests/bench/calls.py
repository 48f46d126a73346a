"""Times whole calls of Van Gogh Swirl beside GIMPressionist's quick oil strokes."""

import concurrent.futures
import contextlib
import re
import statistics
import time

from desktop import plug_in_processes
from harness import FOLDER, SWIRL, Status, call, new_image, note, photograph

BASELINE = dict(
    orientnum=24, orientfirst=0, orientlast=180, orienttype=0,
    sizenum=3, sizefirst=20, sizelast=60, sizetype=2,
    brushrelief=30, brushdensity=20, brushgamma=1, brushaspect=0,
    generalbgtype=1, generaldarkedge=0.1, generalpaintedges=1, generaltileable=0,
    generaldropshadow=0, devthresh=0.1, paperrelief=0, paperscale=30,
    selectedbrush="Brushes/paintbrush01.pgm", selectedpaper="Paper/defaultpaper.pgm",
    color="000000", placetype=1, placecenter=0)

presets = FOLDER / "profile/gimpressionist/Presets"
presets.mkdir(parents=True, exist_ok=True)
(presets / "Strokes").write_text("Preset\n" + "".join(f"{k}={v}\n" for k, v in BASELINE.items()))


def seconds(values, name, **settings):
    image, layer = new_image(values)
    start = time.perf_counter()
    status, message = call(name, image, [layer], **settings)
    elapsed = time.perf_counter() - start
    assert status == Status.SUCCESS, message
    image.delete()
    return elapsed


def peak_megabytes(values):
    """Watches a call of its own, since watching takes time."""
    peak = 0
    with concurrent.futures.ThreadPoolExecutor() as pool:
        running = pool.submit(seconds, values, SWIRL)
        while not running.done():
            for process in plug_in_processes():
                with contextlib.suppress(OSError):
                    found = re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())
                    peak = max([peak, *map(int, found)])
        running.result()
    return peak * 1024 / 1e6


def compare(width, height, runs):
    values = photograph(width, height)
    pairs = [(seconds(values, SWIRL), seconds(values, "plug-in-gimpressionist", preset="Strokes"))
             for _ in range(runs)]
    ours, theirs = map(statistics.median, zip(*pairs))
    note(f"{width}×{height}, median of {runs}: Stirry {ours:.2f} s, GIMPressionist {theirs:.2f} s: "
         f"{theirs / ours:.2f} times as fast; peak memory {peak_megabytes(values):.0f} MB")


def test_full_hd():
    compare(1920, 1080, 7)


def test_24_megapixels():
    compare(6000, 4000, 3)
