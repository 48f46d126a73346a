"""The dialogs at a scale factor of 2, in a language that writes a decimal comma."""

import locale
import os
import subprocess

import numpy as np
from desktop import Dialog, interact, line, save_screen, screen, xdotool
from harness import STIR, SWIRL, Status, apply, new_image, photograph, pixels, recorded, twin

PHOTO = photograph(1000, 750)  # fits the canvas in real pixels, and not in doubled ones


def stir_at_real_size():
    dialog = Dialog(STIR)
    dialog.key("ctrl+1")
    dialog.locate(PHOTO)
    return dialog


def test_a_script_writes_and_reads_decimal_points():
    locale.setlocale(locale.LC_NUMERIC, "")
    assert locale.localeconv()["decimal_point"] == ","
    _, source = new_image(PHOTO[:100, :200])
    result = apply(STIR, source, gestures="push strength=1 radius=0.5 0.25,0.5 0.5,0.5", drag=0.5)
    assert recorded(result)["drag"] == 0.5
    assert abs(pixels(result)[50, 100].astype(int) - PHOTO[50, 50]).max() <= 3


def test_the_canvas_shows_real_pixels_and_the_brush_is_under_the_pointer():
    _, source = new_image(PHOTO)
    seen = {}

    def hand():
        dialog = stir_at_real_size()
        size = dialog.geometry()
        assert size["WIDTH"] <= screen().shape[1] and size["HEIGHT"] <= screen().shape[0]
        dialog.key("w")
        dialog.drag(*line((0.25, 0.5), (0.5, 0.75)))
        if "STIRRY_KEEP" in os.environ:
            save_screen(os.environ["STIRRY_KEEP"] + "/scale-2.png")
        seen["canvas"] = dialog.wait_for_change(PHOTO)
        dialog.key("alt+o")

    status, result = interact(STIR, source, hand)
    assert status == Status.SUCCESS and np.array_equal(pixels(result), seen["canvas"])
    points = [word.split(",")[:2] for word in recorded(result)["gestures"].split() if "," in word]
    assert np.allclose(np.array(points, float)[[0, -1]], [(0.25, 0.5), (0.5, 0.75)], atol=0.003)


def test_a_painting_is_made_with_the_keyboard_alone():
    _, source = new_image(PHOTO[:300, :400])
    default = pixels(apply(SWIRL, twin(source)))

    def hand():
        dialog = Dialog(SWIRL)
        dialog.key("ctrl+1")
        dialog.locate(default)
        dialog.key("Tab")
        xdotool("key", "ctrl+a", "type", "2,25")
        dialog.key("Tab")
        if "STIRRY_KEEP" in os.environ:
            dialog.wait_for_rest()
            save_screen(os.environ["STIRRY_KEEP"] + "/keys.png")
        dialog.key("alt+o")

    status, result = interact(SWIRL, source, hand)
    assert status == Status.SUCCESS and recorded(result)["duration"] == 2.25


def test_tool_keys_work_on_a_russian_keyboard():
    _, source = new_image(PHOTO)

    def hand():
        dialog = stir_at_real_size()
        subprocess.run(["setxkbmap", "ru,us"], check=True)
        dialog.key("25")  # the key code of W, which is now Ц
        dialog.drag(*line((0.25, 0.5), (0.5, 0.75)))
        dialog.wait_for_change(PHOTO)
        subprocess.run(["setxkbmap", "us"], check=True)
        dialog.key("alt+o")

    status, result = interact(STIR, source, hand)
    assert status == Status.SUCCESS and "\npush " in recorded(result)["gestures"]


def test_the_wheel_zooms_in_and_out():
    _, source = new_image(PHOTO)

    def hand():
        dialog = stir_at_real_size()
        turn_wheel = ["mousemove", dialog.left + 500, dialog.top + 375, "click"]
        xdotool(*turn_wheel, 4)
        dialog.wait_for_change(PHOTO)
        xdotool(*turn_wheel, 5)
        dialog.rest_pointer()
        dialog.locate(PHOTO)
        dialog.key("Escape")

    assert interact(STIR, source, hand)[0] == Status.CANCEL
