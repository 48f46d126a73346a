"""Drives a dialog with a real pointer and keyboard, and reads the screen."""

import concurrent.futures
import os
import signal
import struct
import subprocess
from pathlib import Path

import numpy as np
from harness import FOLDER, STIR, SWIRL, Mode, call, wait_for

TITLES = {SWIRL: "Van Gogh Swirl", STIR: "Stir Paint"}


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True,
                          timeout=60).stdout.split()


def screen():
    """Returns rows of R'G'B' u8, from the XWD file in which Xvfb keeps its screen."""
    data = (FOLDER / "Xvfb_screen0").read_bytes()
    header = struct.unpack(">25I", data[:100])
    width, height, start = header[4], header[5], header[0] + 12 * header[19]
    return np.frombuffer(data, np.uint8, offset=start).reshape(height, width, 4)[..., 2::-1]


def windows(title):
    return xdotool("search", "--onlyvisible", "--name", title)


def activate(title):
    window = wait_for(lambda: windows(title), f"a window called {title}")[0]
    wait_for(lambda: xdotool("windowactivate", window, "getwindowfocus") == [window], "the focus")
    return window


def answer(title, keys):
    activate(title)
    xdotool("key", keys)
    wait_for(lambda: not windows(title), f"{title} to close")


def plug_in_processes():
    """Returns the /proc folders of Stirry's processes in this GIMP, and in no other."""
    found = subprocess.run(["pgrep", "-P", str(os.getppid()), "-x", "stirry"], capture_output=True,
                           text=True).stdout
    return [Path("/proc", number) for number in found.split()]


def find(values):
    """Returns the column and row at which the screen shows exactly these pixels, or None."""
    shown, (height, width) = screen(), values.shape[:2]
    probes = shown[:shown.shape[0] - height + 1, :shown.shape[1] - width + 1]
    for y, x in np.argwhere((probes == values[0, 0]).all(axis=2))[:2000]:
        if (shown[y + height // 2, x:x + width] == values[height // 2]).all():
            if np.array_equal(shown[y:y + height, x:x + width], values):
                return x, y
    return None


class Dialog:
    def __init__(self, name):
        self.window = activate(f"^{TITLES[name]}$")
        self.rest_pointer()

    def geometry(self):
        words = xdotool("getwindowgeometry", "--shell", self.window)
        return {key: int(value) for key, value in (word.split("=") for word in words)}

    def rest_pointer(self):
        """Takes the pointer, and the brush's outline with it, off the picture."""
        xdotool("mousemove", "--window", self.window, 2, 2)

    def locate(self, values):
        """Waits until the canvas shows these pixels, and notes where."""
        self.left, self.top = wait_for(lambda: find(values), "the picture to be shown")
        self.height, self.width = values.shape[:2]

    def picture(self):
        return screen()[self.top:self.top + self.height, self.left:self.left + self.width]

    def wait_to_show(self, values):
        wait_for(lambda: np.array_equal(self.picture(), values), "the picture to be shown")

    def wait_for_rest(self):
        """Returns the picture once the plug-in has stopped using the processor."""
        def idle():
            before = self.activity()
            xdotool("sleep", 0.3, "getmouselocation")  # lest it be waiting for the X server
            return before == self.activity() and not any(state == "R" for state, _ in before)
        wait_for(idle, "the plug-in to come to rest")
        return self.picture()

    def activity(self):
        stats = [(task / "stat").read_text().rpartition(")")[2].split()
                 for task in (plug_in_processes()[0] / "task").iterdir()]
        return [(fields[0], fields[11:13]) for fields in stats]

    def wait_for_change(self, before):
        self.rest_pointer()
        wait_for(lambda: not np.array_equal(self.wait_for_rest(), before), "a change")
        return self.picture()

    def drag(self, *points, button=1):
        """Drags through points in fractions of the picture."""
        places = [(round(self.left + x * self.width), round(self.top + y * self.height))
                  for x, y in points]
        words = ["mousemove", *places[0], "mousedown", button]
        for place in places[1:]:
            words += ["sleep", 0.02, "mousemove", *place]
        xdotool(*words, "sleep", 0.02, "mouseup", button)

    def key(self, *keys):
        xdotool("key", *keys)


def line(start, end, count=12):
    return [tuple(point) for point in np.linspace(start, end, count)]


def interact(name, layer, hand, **settings):
    """Opens a dialog while `hand` works it from another thread. Returns what `call` does."""
    def work():
        try:
            hand()
        except BaseException:
            if kept := os.environ.get("MESON_BUILD_ROOT"):
                save_screen(Path(kept, "failed-dialog.png"))
            for process in plug_in_processes():
                os.kill(int(process.name), signal.SIGKILL)
            raise
    with concurrent.futures.ThreadPoolExecutor() as pool:
        working = pool.submit(work)
        outcome = call(name, layer.get_image(), [layer], Mode.INTERACTIVE, **settings)
        working.result()
    return outcome


def save_screen(path):
    subprocess.run(["import", "-window", "root", path], check=True)
