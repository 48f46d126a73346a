"""The layer effect and animations in GIMP, and their agreement with the procedure and the command.
"""

import os
import subprocess

import numpy as np
from gi.repository import Gegl, Gimp, Gio
from harness import (FOLDER, STIR, SWIRL, Mode, Precision, Status, add_effect, apply, call,
                     new_image, photograph, pixels, save_and_reopen, select)

PHOTO = photograph(240, 160)
FADING = np.dstack([PHOTO, np.broadcast_to(np.linspace(0, 255, 240), (160, 240))]).astype(np.uint8)
RGBA = "R'G'B'A u8"


def export(image, name):
    file = Gio.File.new_for_path(str(FOLDER / name))
    assert Gimp.file_save(Mode.NONINTERACTIVE, image, file, None)
    return FOLDER / name


def load(path):
    return Gimp.file_load(Mode.NONINTERACTIVE, Gio.File.new_for_path(str(path)))


def seen(layer):
    """Returns the pixels, without the colour of those that are wholly transparent."""
    values = pixels(layer, RGBA).astype(int)
    return values * (values[..., 3:] > 0)


def shown(image):
    return seen(Gimp.Layer.new_from_visible(image, image, "Visible"))


def exported(image):
    return seen(load(export(image, "exported.png")).get_layers()[0])


def by_command(image, **settings):
    words = [f"{name}={value}" for name, value in settings.items()]
    subprocess.run([os.environ["STIRRY_COMMAND"], export(image, "in.png"), "-o", FOLDER / "out.png",
                    *words], check=True)


def assert_alike(first, second):
    assert abs(first - second).max() <= 1, abs(first - second).max()


def test_procedure_effect_and_command_paint_alike():
    for values, precision, base, settings in [
            (PHOTO, Precision.U8_NON_LINEAR, Gimp.ImageBaseType.RGB, {}),
            (FADING, Precision.U8_NON_LINEAR, Gimp.ImageBaseType.RGB, {"palette": "irises"}),
            (PHOTO, Precision.U8_NON_LINEAR, Gimp.ImageBaseType.GRAY, {"swirl-size": 0.2}),
            (PHOTO, Precision.U16_LINEAR, Gimp.ImageBaseType.RGB, {"seed": -7}),
            (PHOTO, Precision.U16_NON_LINEAR, Gimp.ImageBaseType.RGB,
             {"brushwork": 0.0, "engine": "warp", "gestures": "push 0.3,0.7 0.5,0.7"})]:
        image, layer = new_image(values, precision, base)
        wanted = seen(apply(SWIRL, image.duplicate().get_layers()[0], **settings))
        assert abs(wanted - seen(layer)).max() > 30
        by_command(image, **settings)
        assert_alike(seen(load(FOLDER / "out.png").get_layers()[0]), wanted)
        add_effect(layer, **settings)
        assert_alike(shown(image), wanted)


def test_the_effect_reads_linear_bytes_alike_however_many_babl_has_seen():
    image, layer = new_image(FADING.repeat(2, 0).repeat(2, 1), Precision.U8_LINEAR)
    wanted = pixels(apply(SWIRL, image.duplicate().get_layers()[0], brushwork=0.0)).astype(int)
    add_effect(layer, brushwork=0.0)
    layer.merge_filters()
    assert_alike(pixels(layer) * (wanted[..., 3:] > 0), wanted * (wanted[..., 3:] > 0))


def test_the_effect_is_saved_reopened_changed_and_exported():
    image, layer = new_image(PHOTO)
    settings = {"swirl-size": 0.2, "relief": 0.7, "palette": "sunflowers"}
    first, second = (seen(apply(SWIRL, new_image(PHOTO)[1], seed=seed, **settings))
                     for seed in (1, 2))
    add_effect(layer, seed=1, **settings)
    assert_alike(exported(image), first)
    reopened = save_and_reopen(image)
    assert_alike(shown(reopened), first)
    layer = reopened.get_layers()[0]
    effect, = layer.get_filters()
    effect.get_config().set_property("seed", 2)
    effect.update()
    assert_alike(exported(reopened), second)
    assert np.array_equal(pixels(layer), PHOTO)


def test_with_a_selection_the_effect_stays_the_same_part_of_one_painting():
    image, layer = new_image(PHOTO)
    wanted = seen(layer)
    wanted[30:110, 60:170] = seen(apply(SWIRL, new_image(PHOTO)[1]))[30:110, 60:170]
    select(image, 60, 30, 110, 80)
    add_effect(layer)
    assert_alike(shown(image), wanted)
    for _ in "with the selection still there", "and without":
        assert_alike(exported(image), wanted)
        assert_alike(shown(image.duplicate()), wanted)
        assert_alike(shown(save_and_reopen(image)), wanted)
        Gimp.Selection.none(image)
    layer.merge_filters()
    assert_alike(seen(layer), wanted)


def test_the_effect_follows_a_change_to_its_layer():
    image, layer = new_image(PHOTO)
    add_effect(layer)
    shown(image)
    buffer = layer.get_buffer()
    buffer.set(Gegl.Rectangle.new(0, 0, 240, 160), "R'G'B' u8", PHOTO[::-1].tobytes())
    buffer.flush()
    layer.update(0, 0, 240, 160)
    assert_alike(shown(image), seen(apply(SWIRL, new_image(PHOTO[::-1])[1])))


def test_an_effect_with_wrong_gestures_leaves_the_layer_as_it_is():
    image, layer = new_image(PHOTO)
    add_effect(layer, gestures="shove 0.5,0.5")
    assert_alike(shown(image), seen(layer))
    assert "shove" in (FOLDER / "log").read_text(errors="replace")


def test_a_crop_outside_gimp_is_respected():
    graph = Gegl.Node()
    source, shift, crop, swirl = map(graph.create_child, [
        "gegl:buffer-source", "gegl:translate", "gegl:crop", "stirry:swirl"])
    source.set_property("buffer", new_image(PHOTO)[1].get_buffer())
    crop.set_property("width", 100)
    crop.set_property("height", 50)
    source.link(shift), shift.link(crop), crop.link(swirl)
    assert swirl.get_bounding_box().width == 100


def test_frames_make_one_group_that_matches_the_command():
    for values, base in (FADING, Gimp.ImageBaseType.RGB), (PHOTO, Gimp.ImageBaseType.GRAY):
        image, layer = new_image(values, base=base)
        by_command(image, frames=3)
        layer.set_offsets(7, 9)
        group = apply(SWIRL, layer, frames=3)
        assert image.get_layers() == [group, layer] and group.get_offsets()[1:] == (7, 9)
        frames = group.get_children()[::-1]
        assert [frame.get_name() for frame in frames] == [
            f"Frame {number} (40ms) (replace)" for number in (1, 2, 3)]
        for number, frame in enumerate(frames, 1):
            assert_alike(seen(frame), seen(load(FOLDER / f"out-000{number}.png").get_layers()[0]))
        assert_alike(shown(image)[9:, 7:], seen(frames[-1])[:-9, :-7])


def test_a_loop_without_a_current_changes_nothing():
    image, layer = new_image(PHOTO)
    status, message = call(STIR, image, [layer], frames=3, loop=True)
    assert status == Status.EXECUTION_ERROR and "current" in message
    assert image.get_layers() == [layer]


def test_frames_are_exported_as_gif_and_webp():
    image, layer = new_image(PHOTO)
    layer.set_offsets(7, 9)
    assert call("plug-in-stirry-frames", image, [layer])[0] == Status.EXECUTION_ERROR
    group = apply(SWIRL, layer, frames=5, loop=True)
    animation = apply("plug-in-stirry-frames", group)
    for copy, frame in zip(animation.get_layers(), group.get_children(), strict=True):
        assert copy.get_offsets()[1:] == (0, 0) and np.array_equal(pixels(copy), pixels(frame))
    for kind, switch in ("gif", "as-animation"), ("webp", "animation"):
        procedure = Gimp.get_pdb().lookup_procedure(f"file-{kind}-export")
        config = procedure.create_config()
        config.set_property("image", animation)
        config.set_property("file", Gio.File.new_for_path(str(FOLDER / f"loop.{kind}")))
        config.set_property(switch, True)
        assert procedure.run(config).index(0) == Status.SUCCESS
        told = subprocess.check_output(["identify", "-format", "%Wx%H %T,", f"loop.{kind}"],
                                       cwd=FOLDER)
        assert told == b"240x160 4," * 5, told
