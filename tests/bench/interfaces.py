"""Times the procedure, the layer effect and the command, and the frames of an animation."""

import os
import subprocess
import time

from gi.repository import Gimp
from harness import FOLDER, SWIRL, add_effect, apply, new_image, note, photograph


def seconds(work, *arguments, **settings):
    start = time.perf_counter()
    work(*arguments, **settings)
    return time.perf_counter() - start


def stirry(*words):
    subprocess.run([os.environ["STIRRY_COMMAND"], FOLDER / "in.jpg", "-o", FOLDER / "out.jpg",
                    *words], check=True)


def redraw(image):
    Gimp.Layer.new_from_visible(image, image, "Visible").delete()


def change(image, effect, name, value):
    effect.get_config().set_property(name, value)
    effect.update()
    redraw(image)


def measure(values, frames):
    """Returns one round of timings."""
    image, layer = new_image(values)
    redraw(image)
    cheapest = Gimp.DrawableFilter.new(layer, "gegl:invert-gamma", "")
    showing = seconds(lambda: (layer.append_filter(cheapest), redraw(image)))
    image.delete()
    image, layer = new_image(values)
    redraw(image)
    drawing = seconds(redraw, image)
    times = {"showing an inverting effect": showing,
             "showing the effect": seconds(lambda: (add_effect(layer), redraw(image)))}
    times["effect, relief changed"] = seconds(change, image, layer.get_filters()[0], "relief",
                                              0.5) - drawing
    image.delete()
    image, layer = new_image(values)
    times["procedure"] = seconds(apply, SWIRL, layer)
    image.delete()
    times["command, JPEG to JPEG"] = first = seconds(stirry)
    times["command, files alone"] = seconds(stirry, "flow=still", "hold=0", "brushwork=0")
    for name, loop in ("further frame of a run", "false"), ("further frame of a loop", "true"):
        times[name] = (seconds(stirry, f"frames={frames}", f"loop={loop}") - first) / (frames - 1)
    return times


def compare(width, height, runs, frames):
    values = photograph(width, height)
    subprocess.run(["convert", "-size", f"{width}x{height}", "-depth", "8", "rgb:-",
                    FOLDER / "in.jpg"], input=values.tobytes(), check=True)
    rounds = [measure(values, frames) for _ in range(runs)]
    note(f"{width}×{height}, best of {runs}:")
    for name in rounds[0]:
        note(f"  {name}: {min(times[name] for times in rounds):.3f} s")


def test_small():
    compare(640, 427, 5, 24)


def test_full_hd():
    compare(1920, 1080, 5, 12)


def test_24_megapixels():
    compare(6000, 4000, 4, 4)
