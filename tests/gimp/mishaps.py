"""What happens to the image, or to the plug-in, while it is open or at work."""

import os
import signal

import numpy as np
from desktop import TITLES, Dialog, activate, answer, interact, plug_in_processes, xdotool
from gi.repository import Gimp, Gio
from harness import (DATA, LOG, STIR, SWIRL, Mode, Status, add_layer, apply, new_image,
                     photograph, pixels, recorded, save_and_reopen, wait_for)

PHOTO = photograph(320, 400)
KEYS = {SWIRL: "ctrl+7", STIR: "ctrl+8"}


def shown_image():
    image = save_and_reopen(new_image(PHOTO)[0])
    return image, image.get_layers()[0], Gimp.Display.new(image)


def press_in_gimp(key):
    activate(r"saved\.xcf.* GIMP$")
    xdotool("key", key)


def ok_after(name, mishap):
    """Starts a filter as a person does, which leaves this script free. Returns what GIMP says."""
    press_in_gimp(KEYS[name])
    Dialog(name)
    mishap()
    answer(f"^{TITLES[name]}$", "alt+o")
    wait_for(lambda: not plug_in_processes(), "the plug-in to end")
    return LOG.read()


def assert_refused_after(name, mishap, cause):
    said = [ok_after(name, mishap)]
    wait_for(lambda: said.append(LOG.read()) or cause in "".join(said), f"“{cause}” in {said}")
    assert not any(word in "".join(said) for word in ("CRITICAL", "crashed", "inconsistent")), said


def test_the_layer_is_deleted():
    for name in SWIRL, STIR:
        image, other, display = shown_image()
        source = add_layer(image, PHOTO)
        assert_refused_after(name, lambda: image.remove_layer(source), "has been deleted")
        assert image.get_layers() == [other]
        display.delete()


def test_the_layer_is_resized():
    for name in SWIRL, STIR:
        image, source, display = shown_image()
        assert_refused_after(name, lambda: source.resize(100, 500, 0, 0), "was resized")
        assert image.get_layers() == [source]
        display.delete()


def test_the_image_is_closed():
    for name in SWIRL, STIR:
        _, _, display = shown_image()
        others = Gimp.get_images()[1:]
        assert_refused_after(name, display.delete, "closed or reverted")
        assert Gimp.get_images() == others


def test_the_image_is_reverted():
    for name in SWIRL, STIR:
        image, _, display = shown_image()

        def revert():
            press_in_gimp("ctrl+9")
            answer("^Revert Image$", "alt+r")
            wait_for(lambda: not image.is_valid(), "the image to be replaced")

        assert_refused_after(name, revert, "closed or reverted")
        reverted = Gimp.get_images()[0]
        assert len(reverted.get_layers()) == 1 and not reverted.is_dirty()
        display.delete()


def test_the_layer_is_moved_and_made_deep_and_grey():
    image, source, display = shown_image()

    def change():
        source.set_offsets(7, -9)
        image.convert_precision(Gimp.Precision.U16_LINEAR)
        image.convert_grayscale()

    assert "stirry" not in ok_after(STIR, change)
    result, _ = image.get_layers()
    assert result.get_offsets()[1:] == (7, -9)
    assert abs(pixels(result).astype(int) - pixels(source)).max() < 256
    display.delete()


def test_cancel_ends_work_that_would_take_hours():
    image, source = new_image(PHOTO)
    image.clean_all()

    def hand():
        Dialog(SWIRL).key("Escape")

    assert interact(SWIRL, source, hand, duration=600.0, resolution=1024)[0] == Status.CANCEL
    assert image.get_layers() == [source] and not image.is_dirty()


def assert_nothing_is_left_by(name, mishap):
    """Brings on the mishap once the new layer exists, and tries again if it was finished first."""
    for _ in range(5):
        image, other, display = shown_image()
        source = add_layer(image, PHOTO.repeat(8, 0).repeat(8, 1))
        source.set_opacity(50)  # so that success would hide it
        image.clean_all()
        press_in_gimp(KEYS[name])
        Dialog(name).key("alt+o")
        wait_for(lambda: Gimp.Item.id_is_layer(source.get_id() + 1), "the new layer")
        was_writing = len(image.get_layers()) == 2
        mishap(image, source)
        wait_for(lambda: not plug_in_processes(), "the plug-in to end")
        made = [layer for layer in image.get_layers() if layer not in (source, other)]
        untouched = not source.is_valid() or (source.get_visible() and not image.is_dirty())
        display.delete()
        assert "inconsistent" not in LOG.read()
        if was_writing and not made:
            assert untouched
            return
    raise AssertionError("a layer was added each time")


def test_the_plug_in_is_killed_while_writing():
    def kill(image, source):
        for process in plug_in_processes():
            os.kill(int(process.name), signal.SIGKILL)

    for name in SWIRL, STIR:
        assert_nothing_is_left_by(name, kill)


def test_the_layer_is_deleted_while_writing():
    assert_nothing_is_left_by(SWIRL, lambda image, source: image.remove_layer(source))


def test_a_layer_of_version_1_is_edited_again():
    image = Gimp.file_load(Mode.NONINTERACTIVE, Gio.File.new_for_path(str(DATA / "version-1.xcf")))
    LOG.read()  # GIMP runs here without the operation, and says so
    earlier, source = image.get_layer_by_name("Stir Paint"), image.get_layer_by_name("Source")

    def hand():
        answer("Edit Again", "alt+g")
        Dialog(SWIRL).key("alt+o")

    status, result = interact(SWIRL, earlier, hand)
    assert status == Status.SUCCESS
    assert recorded(result)["gestures"] == (DATA / "version-1.gestures").read_text()
    same = (pixels(result) == pixels(source)).all(axis=2)
    assert same[10:20, 10:30].all() and same.mean() < 0.5  # the obstacle was saved too


def test_a_strangers_parasite_is_not_followed():
    image, source = new_image(PHOTO)
    made = apply(STIR, source)
    text = bytes(made.get_parasite("stirry-recipe").get_data())
    for wrong in (b"\xff\x00" * 9, text.replace(b"Version=1", b"Version=2"),
                  text.replace(b"Width=320", b"Selection=AAAA\nWidth=2147483647"),
                  text.replace(b"Width=320", b"Selection=AAAA\nWidth=320")):
        signed = np.frombuffer(wrong, np.int8).tolist()
        made.attach_parasite(Gimp.Parasite.new("stirry-recipe", 1, signed))

        def hand():
            activate("Edit Again")
            xdotool("key", "alt+g")  # there is no such button
            answer("Edit Again", "Escape")

        assert interact(STIR, made, hand)[0] == Status.CANCEL
    assert image.get_layers() == [made, source]
