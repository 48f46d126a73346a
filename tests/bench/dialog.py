"""Times Van Gogh Swirl's dialog on 24 MP, from the hand to the screen."""

import mmap
import statistics
import subprocess
import time

from desktop import Dialog, interact, screen, xdotool
from harness import FOLDER, SWIRL, new_image, note, photograph

# How far down the window each slider is. They change the flow, the strokes and only the light.
SLIDERS = {"stirring time": 38, "stroke size": 231, "relief": 261}
PHOTO = photograph(6000, 4000)


class Watcher:
    """Reads one row of the screen, cheaply enough to do so every millisecond."""

    def __init__(self):
        height, width = screen().shape[:2]
        with open(FOLDER / "Xvfb_screen0", "rb") as file:
            self.memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self.start = len(self.memory) - 4 * (width * (height - 180) - 400)

    def row(self):
        return self.memory[self.start:self.start + 4 * 300]

    def changes(self, before, going):
        """Returns the times at which the row changes while `going` holds."""
        times = []
        while going(times):
            if (row := self.row()) != before:
                times.append(time.perf_counter())
                before = row
            time.sleep(0.001)
        return times


def is_sky(row):
    return len(set(row)) > 40 and sum(row[0::4]) > sum(row[2::4]) + 1000


def test_dialog():
    _, layer = new_image(PHOTO)
    watcher = Watcher()

    def hand():
        start = time.perf_counter()
        while not is_sky(watcher.row()):
            assert time.perf_counter() < start + 60, "no picture"
            time.sleep(0.002)
        note(f"opening 6000×4000: a picture after {time.perf_counter() - start:.2f} s")
        dialog = Dialog(SWIRL)
        right = dialog.geometry()["WIDTH"]
        for name, y in SLIDERS.items():
            delays = []
            for x in (200, 245, 200, 245, 200):
                dialog.rest_pointer()  # or a tooltip would take the click
                time.sleep(2)  # for the thumbnails, which a change would interrupt
                before = watcher.row()
                xdotool("mousemove", "--window", dialog.window, right - x, y, "mousedown", 1,
                        "mouseup", 1)
                start = time.perf_counter()
                shown = watcher.changes(before, lambda _: time.perf_counter() < start + 1)
                delays.append(1000 * (shown[-1] - start))
            note(f"a click on {name}: the finished preview after {statistics.median(delays):.0f} ms"
                 f" (median of {len(delays)}; longest {max(delays):.0f})")

        moves = ["sleep", "0.016", "mousemove_relative", "1", "0"] * 100
        xdotool("mousemove", "--window", dialog.window, right - 250, SLIDERS["stirring time"])
        start = time.perf_counter()
        with subprocess.Popen(["xdotool", "mousedown", "1", *moves, "mouseup", "1"]) as dragging:
            shown = watcher.changes(watcher.row(), lambda _: dragging.poll() is None)
        note(f"dragging stirring time: {len(shown) / (time.perf_counter() - start):.1f} previews "
             "a second")
        dialog.key("Escape")

    interact(SWIRL, layer, hand)
