"""The two dialogs, under a real pointer and keyboard."""

import os
import subprocess
import sys

import numpy as np
from desktop import Dialog, activate, answer, interact, line, screen, windows, xdotool
from gi.repository import Gegl, Gimp
from harness import (FOLDER, STIR, SWIRL, Mode, Status, apply, new_image, photograph, pixels,
                     recorded, save_and_reopen, select, wait_for)

PHOTO = photograph(480, 360)  # fits the canvas at 100%, and not at 200%


def fresh_image():
    for saved in (FOLDER / "profile/plug-in-settings").glob("*tirry*"):
        saved.unlink()
    return new_image(PHOTO)


def painted(name, source, **settings):
    """Returns the pixels that a script gets, and leaves the image as it was."""
    twin = source.get_image().duplicate()
    return pixels(apply(name, twin.get_layer_by_name(source.get_name()), **settings))


def accepted(name, layer, hand, **settings):
    status, result = interact(name, layer, hand, **settings)
    assert status == Status.SUCCESS, result
    return result


def test_swirl_slider_ok_and_one_undo():
    image, source = fresh_image()
    source.set_opacity(99)  # so that the step also hides it
    display = Gimp.Display.new(image)
    default, seen = painted(SWIRL, source), {}

    def hand():
        dialog = Dialog(SWIRL)
        dialog.locate(default)
        size = dialog.geometry()
        assert size["WIDTH"] <= screen().shape[1] and size["HEIGHT"] + 40 <= screen().shape[0]
        xdotool("keydown", "p")
        dialog.wait_to_show(PHOTO)
        xdotool("keyup", "p")
        dialog.wait_to_show(default)
        first_slider = ("--window", dialog.window, size["WIDTH"] - 130, 38)
        xdotool("mousemove", *first_slider, "mousedown", 1, "mousemove_relative", 20, 0,
                "mouseup", 1)
        seen["preview"] = dialog.wait_for_change(default)
        dialog.key("alt+o")

    result = accepted(SWIRL, source, hand)
    assert image.get_layers() == [result, source] and not source.get_visible()
    assert np.array_equal(pixels(result), seen["preview"])
    assert recorded(result)["duration"] > 1.5

    activate(" GIMP$")
    xdotool("key", "ctrl+z")
    wait_for(lambda: image.get_layers() == [source], "the undo")
    assert source.get_visible() and source.get_opacity() < 100
    display.delete()


def test_swirl_marks_undo_and_repeat_last():
    _, source = fresh_image()
    default = painted(SWIRL, source)
    circle = [(0.5 + 0.15 * np.cos(a), 0.3 - 0.2 * np.sin(a)) for a in np.linspace(0, 6.3, 24)]

    def hand():
        dialog = Dialog(SWIRL)
        dialog.locate(default)
        dialog.drag(*line((0.1, 0.9), (0.9, 0.9)))
        dialog.wait_for_change(default)
        dialog.key("ctrl+z")
        dialog.wait_to_show(default)
        dialog.drag(*line((0.1, 0.2), (0.9, 0.1)))
        dialog.drag(*circle)
        dialog.drag((0.85, 0.2))
        marked = dialog.wait_for_change(default)
        dialog.key("alt+n")
        dialog.wait_for_change(marked)
        dialog.key("alt+o")

    result = accepted(SWIRL, source, hand)
    settings, painting = recorded(result), pixels(result)
    lines = settings["gestures"].splitlines()
    assert [text.split()[0] for text in lines] == ["current", "swirl", "light"]
    assert "reverse=true" in lines[1] and settings["seed"] != 0
    assert np.array_equal(painted(SWIRL, source, **settings), painting)

    assert np.array_equal(pixels(apply(SWIRL, source, mode=Mode.WITH_LAST_VALS)), painting)
    elsewhere = recorded(apply(SWIRL, new_image(PHOTO)[1], mode=Mode.WITH_LAST_VALS))
    assert elsewhere == settings | {"gestures": ""}


def test_swirl_saves_and_deletes_a_preset():
    _, source = fresh_image()
    default = painted(SWIRL, source)

    def saved():
        return [path for path in FOLDER.glob("config/stirry/**/*") if path.is_file()]

    def hand():
        dialog = Dialog(SWIRL)
        dialog.locate(default)
        dialog.wait_for_rest()
        before = screen()
        dialog.key("alt+s")
        wait_for(lambda: (screen() != before).any(axis=2).sum() > 10000, "the name to be asked")
        xdotool("type", "Deep sky [2]")
        dialog.key("Return")
        assert "Name=Deep sky [2]" in wait_for(saved, "the preset's file")[0].read_text()
        dialog.key("alt+d")
        answer("^Stirry$", "alt+d")
        wait_for(lambda: not saved(), "the file to go")
        Dialog(SWIRL).key("Escape")

    assert interact(SWIRL, source, hand)[0] == Status.CANCEL


def test_stir_undo_redo_freeze_and_release_outside():
    _, source = fresh_image()
    seen = {}

    def hand():
        dialog = Dialog(STIR)
        dialog.locate(PHOTO)
        dialog.key("alt+h")  # the overlay is no part of the picture
        dialog.drag(*line((0.2, 0.6), (0.8, 0.5)))
        stirred = dialog.wait_for_change(PHOTO)
        dialog.key("ctrl+z")
        dialog.wait_to_show(PHOTO)
        dialog.key("ctrl+y")
        dialog.wait_to_show(stirred)

        dialog.key("f")
        dialog.drag(*line((0.45, 0.7), (0.55, 0.7)))
        dialog.key("w")
        dialog.drag(*line((0.3, 0.7), (1, 0.7)), (3, 0.7))
        pushed = dialog.wait_for_change(stirred)
        frozen = np.s_[245:260, 225:255]
        assert np.array_equal(pushed[frozen], stirred[frozen])
        for x in 0.6, 0.4:  # the button is up, so this must do nothing
            xdotool("mousemove", int(dialog.left + x * dialog.width), dialog.top + 250)
        dialog.rest_pointer()
        assert np.array_equal(dialog.wait_for_rest(), pushed)

        dialog.key("Escape")
        answer("^Stirry$", "alt+k")
        seen["canvas"] = pushed
        Dialog(STIR).key("alt+o")

    result = accepted(STIR, source, hand)
    settings = recorded(result)
    assert np.array_equal(pixels(result), seen["canvas"])
    assert np.array_equal(painted(STIR, source, **settings), seen["canvas"])
    assert settings["duration"] == 0 and "freeze" in settings["gestures"]


def test_stir_lines_reversal_and_brush_size():
    _, source = fresh_image()

    def hand():
        dialog = Dialog(STIR)
        dialog.locate(PHOTO)
        dialog.key("w")
        dialog.drag((0.25, 0.5))
        xdotool("keydown", "shift")
        dialog.drag((0.75, 0.5))
        xdotool("keyup", "shift", "key", "c", "bracketright", "bracketright", "keydown", "alt")
        dialog.drag(*line((0.5, 0.2), (0.6, 0.2)))
        xdotool("keyup", "alt", "key", "alt+o")

    _, _, straight, twirl = recorded(accepted(STIR, source, hand))["gestures"].splitlines()
    points = [word.split(",")[:2] for word in straight.split() if "," in word]
    assert np.allclose(np.array(points, float)[[0, -1]], [(0.25, 0.5), (0.75, 0.5)], atol=0.003)
    options = dict(word.split("=") for word in twirl.split() if "=" in word)
    assert twirl.startswith("twirl") and options["reverse"] == "true"
    assert 0.12 < float(options["radius"]) < 0.14


def test_the_canvas_enlarges_real_pixels_and_pans():
    _, source = fresh_image()
    enlarged = PHOTO.repeat(3, axis=0).repeat(3, axis=1)

    def hand():
        dialog = Dialog(STIR)
        dialog.locate(PHOTO)
        dialog.key("ctrl+plus", "ctrl+plus")
        fitted = dialog.left, dialog.top
        dialog.locate(enlarged[360:720, 480:960])
        dialog.drag((0.5, 0.5), (0.75, 0.5), button=2)
        xdotool("keydown", "space")
        dialog.drag((0.5, 0.5), (0.5, 0.25))
        xdotool("keyup", "space")
        dialog.rest_pointer()
        dialog.wait_to_show(enlarged[450:810, 360:840])
        dialog.key("ctrl+0")
        dialog.locate(PHOTO)
        assert (dialog.left, dialog.top) == fitted
        dialog.key("Escape")  # there is no work to ask about

    assert interact(STIR, source, hand)[0] == Status.CANCEL


def test_the_preview_is_colour_managed():
    image, source = fresh_image()
    image.convert_precision(Gimp.Precision.FLOAT_LINEAR)
    image.convert_color_profile(Gimp.ColorProfile.new_rgb_adobe(),
                                Gimp.ColorRenderingIntent.RELATIVE_COLORIMETRIC, False)

    def hand():
        dialog = Dialog(STIR)
        dialog.locate(PHOTO)
        dialog.key("Escape")

    assert interact(STIR, source, hand)[0] == Status.CANCEL


def test_paint_that_has_faded_away_shows_the_checks():
    _, source = fresh_image()
    squares = (np.indices((64, 64)) // 8).sum(axis=0) % 2
    checks = np.array([[0x99] * 3, [0x66] * 3], np.uint8)[squares]

    def hand():
        dialog = Dialog(SWIRL)
        dialog.locate(checks)
        dialog.key("Escape")

    faded = {"fade-to": "transparency", "decay": 20, "brushwork": 0}
    assert interact(SWIRL, source, hand, **faded)[0] == Status.CANCEL


def test_stir_ok_keeps_the_paused_moment_with_its_strokes():
    _, source = fresh_image()
    unstirred, seen = painted(STIR, source, brushwork=1), {}

    def hand():
        dialog = Dialog(STIR)
        dialog.locate(unstirred)
        dialog.drag(*line((0.2, 0.3), (0.8, 0.4)))
        dialog.key("k")
        seen["canvas"] = dialog.wait_for_change(unstirred)
        dialog.key("alt+o")

    result = accepted(STIR, source, hand, brushwork=1, drag=0)
    assert np.array_equal(pixels(result), seen["canvas"])
    assert np.array_equal(painted(STIR, source, **recorded(result)), seen["canvas"])


def test_stir_ok_while_the_paint_moves_can_be_replayed():
    _, source = fresh_image()

    def hand():
        dialog = Dialog(STIR)
        dialog.locate(PHOTO)
        dialog.drag(*line((0.2, 0.3), (0.8, 0.4)))
        dialog.key("alt+o")

    result = accepted(STIR, source, hand, drag=0)
    assert not np.array_equal(pixels(result), PHOTO)
    assert np.array_equal(painted(STIR, source, **recorded(result)), pixels(result))


def test_a_reopened_layer_goes_on_from_its_source_and_obstacles():
    image, source = fresh_image()
    select(image, 200, 200, 80, 100)
    stir = "stir 0.1,0.7 0.9,0.7; wait seconds=1; settle"
    once = painted(STIR, source, gestures=stir)
    first = pixels(apply(STIR, source, gestures=stir + "; twirl 0.3,0.3"))
    Gimp.Selection.none(image)
    image = save_and_reopen(image)
    earlier, source = image.get_layers()

    def hand():
        answer("Edit Again", "alt+g")
        dialog = Dialog(STIR)
        dialog.key("alt+h")
        dialog.locate(first)
        dialog.key("ctrl+z")
        dialog.wait_to_show(once)
        dialog.key("alt+r")
        dialog.wait_to_show(PHOTO)
        dialog.key("w")
        dialog.drag(*line((0.3, 0.7), (0.7, 0.7)))
        dialog.key("alt+o")

    result = accepted(STIR, earlier, hand)
    assert image.get_layers() == [result, earlier, source]
    assert np.array_equal(pixels(result)[200:300, 200:280], PHOTO[200:300, 200:280])
    assert np.array_equal(pixels(result)[:150], PHOTO[:150])
    assert not np.array_equal(pixels(result), PHOTO)

    def other_filter():
        answer("Edit Again", "alt+g")
        Dialog(SWIRL).key("alt+o")

    assert np.array_equal(pixels(accepted(SWIRL, earlier, other_filter)), first)


def test_stirring_a_van_gogh_layer_moves_its_strokes_by_default():
    _, source = fresh_image()
    painting = apply(SWIRL, source)
    strokes = pixels(painting)

    def hand():
        answer("Edit Again", "Return")
        dialog = Dialog(STIR)
        dialog.locate(strokes)
        dialog.drag(*line((0.3, 0.7), (0.7, 0.7)))
        dialog.wait_for_change(strokes)
        dialog.key("alt+o")

    settings = recorded(accepted(STIR, painting, hand))
    assert settings["flow"] == "still" and settings["drag"] > 0


def test_stir_saves_and_opens_gestures():
    _, source = fresh_image()
    file = FOLDER / "my gestures.txt"

    def choose(dialog, title):
        activate(title)
        xdotool("key", "ctrl+l", "ctrl+a", "type", file)

        def chosen():  # the first Return may only complete the name; one too many would hit Reset
            xdotool("key", "Return", "sleep", 0.3)
            dialog.wait_for_rest()
            return not windows(title)
        wait_for(chosen, "the choice")
        return Dialog(STIR)

    def hand():
        dialog = Dialog(STIR)
        dialog.locate(PHOTO)
        dialog.drag(*line((0.2, 0.6), (0.8, 0.5)))
        dialog.key("x")
        stirred = dialog.wait_for_change(PHOTO)
        dialog.key("ctrl+s")
        choose(dialog, "Save Gestures")
        wait_for(file.exists, "the file")
        dialog.key("alt+r")
        dialog.wait_to_show(PHOTO)
        dialog.key("ctrl+o")
        choose(dialog, "Open Gestures")
        dialog.wait_to_show(stirred)
        dialog.key("alt+o")

    result = accepted(STIR, source, hand, viscosity=0.6)
    assert np.array_equal(painted(STIR, source, gestures=file.read_text(), duration=0),
                          pixels(result))


def clipboard():
    return subprocess.run([sys.executable, "-c", """
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk
print(Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).wait_for_text() or "", end="")
"""], capture_output=True, text=True).stdout


def test_the_copied_command_paints_what_the_dialog_shows():
    raw = ["-size", "480x360", "-depth", "8"]
    subprocess.run(["convert", *raw, "rgb:-", FOLDER / "photo.png"], input=PHOTO.tobytes())
    awkward = "# it's \"$HOME\" `false` \\ !\nlight 0.2,0.2"
    for name, settings in (SWIRL, {"seed": -3, "gestures": awkward}), (STIR, {}):
        _, source = fresh_image()
        start, seen = painted(name, source, **settings), {}

        def hand():
            dialog = Dialog(name)
            dialog.locate(start)
            if name == STIR:
                dialog.drag(*line((0.3, 0.5), (0.6, 0.4)))
                dialog.wait_for_change(start)
            dialog.key("ctrl+shift+c")
            seen["command"] = wait_for(clipboard, "the command")
            dialog.key("alt+o")

        result = accepted(name, source, hand, **settings)
        path = os.path.dirname(os.environ["STIRRY_COMMAND"]) + os.pathsep + os.environ["PATH"]
        subprocess.run(seen["command"], shell=True, cwd=FOLDER, env=dict(os.environ, PATH=path),
                       check=True)
        painting = subprocess.check_output(["convert", FOLDER / "painting.png", *raw, "rgb:-"])
        assert painting == pixels(result).tobytes()


def test_frames_open_in_an_image_that_can_be_played():
    _, source = fresh_image()
    group = accepted(SWIRL, source, lambda: Dialog(SWIRL).key("alt+o"), frames=3)
    newest = max(Gimp.get_images(), key=Gimp.Image.get_id)
    assert len(group.get_children()) == len(newest.get_layers()) == 3


def test_dye_is_the_foreground_and_fixtures_are_placed_moved_and_removed():
    _, source = fresh_image()
    Gimp.context_set_foreground(Gegl.Color.new("#e01040"))
    seen = {}

    def hand():
        dialog = Dialog(STIR)
        dialog.locate(PHOTO)
        dialog.key("y")
        dialog.drag(*line((0.2, 0.2), (0.8, 0.2)))
        dialog.key("i")
        dialog.drag((0.7, 0.6))
        dialog.key("m")
        dialog.drag(*line((0.7, 0.5), (0.7, 0.7)))
        dialog.key("u")
        dialog.drag((0.5, 0.5))
        dialog.drag(*line((0.5, 0.5), (0.2, 0.7)))
        dialog.key("j")
        dialog.drag(*line((0.05, 0.7), (0.3, 0.6)))
        xdotool("sleep", 1, "keydown", "alt")
        dialog.drag((0.2, 0.7))
        dialog.drag((0.05, 0.7))
        xdotool("keyup", "alt", "key", "x")
        dialog.rest_pointer()
        seen["canvas"] = dialog.wait_for_rest()
        dialog.key("alt+o")

    result = accepted(STIR, source, hand)
    lines = [text for text in recorded(result)["gestures"].splitlines() if "," in text]
    assert [text.split()[0] for text in lines] == "dye drop comb source move jet jet jet".split()
    assert "color=#e01040" in lines[0]
    assert np.array_equal(pixels(result), seen["canvas"])
    assert np.array_equal(painted(STIR, source, **recorded(result)), seen["canvas"])


def test_a_flow_starts_from_its_menu():
    _, source = fresh_image()

    def hand():
        dialog = Dialog(STIR)
        dialog.locate(PHOTO)
        dialog.key("alt+f")
        xdotool("sleep", 0.5, "key", "End", "Return")
        wait_for(lambda: not np.array_equal(dialog.picture(), PHOTO), "the flow")
        dialog.key("alt+o")

    settings = recorded(accepted(STIR, source, hand))
    assert settings["oil"] > 0 and "wait" in settings["gestures"]
