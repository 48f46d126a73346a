"""The odd images that people bring: their pixels, alpha, layers, shapes and selections."""

import os
import subprocess

import numpy as np
from gi.repository import Gegl, Gimp, Gio
from harness import (DATA, FOLDER, STIR, SWIRL, Mode, Precision, Status, add_effect, add_layer,
                     apply, call, encoding_of, fill, keep, new_image, photograph, pixels, recorded,
                     select, twin)

PHOTO = photograph(160, 120)
ROWS, COLUMNS = np.indices(PHOTO.shape[:2])
RADIUS = np.hypot(COLUMNS - 79.5, ROWS - 59.5)
GREY, RGB = Gimp.ImageBaseType.GRAY, Gimp.ImageBaseType.RGB
RGBA = "R'G'B'A u8"
STIRRED = "stir radius=0.25 strength=1 -0.1,0.3 0.5,0.6 1.1,0.4; twirl radius=0.6 0.5,0.5"
# Painted, only marbled, and stirred by hand.
WAYS = [(SWIRL, {}), (SWIRL, {"brushwork": 0.0, "hold": 0.0}), (STIR, {"gestures": STIRRED})]


def by_effect(layer, **settings):
    layer = twin(layer)
    add_effect(layer, **settings)
    layer.merge_filters()
    return layer


def by_command(layer, **settings):
    source, target = (Gio.File.new_for_path(str(FOLDER / name)) for name in ("in.png", "out.png"))
    export = Gimp.get_pdb().lookup_procedure("file-png-export")
    config = export.create_config()
    for name, value in {"image": layer.get_image(), "file": source, "include-color-profile": True,
                        "include-thumbnail": False, "save-transparent": True}.items():
        config.set_property(name, value)
    assert export.run(config).index(0) == Status.SUCCESS
    subprocess.run([os.environ["STIRRY_COMMAND"], source.get_path(), "-o", target.get_path(),
                    *(f"{name}={value}" for name, value in settings.items())], check=True)
    return Gimp.file_load(Mode.NONINTERACTIVE, target).get_layers()[0]


def by_procedures(layer, **settings):
    return [apply(name, twin(layer), **way, **settings) for name, way in WAYS]


def in_gimp(layer):
    return [*by_procedures(layer), by_effect(layer), by_effect(layer, brushwork=0.0, hold=0.0)]


def in_every_host(layer):
    return [*in_gimp(layer), by_command(layer), by_command(layer, brushwork=0.0, hold=0.0)]


PAINTED = 0, 3, 5  # of those, the ones with strokes


def composite(image):
    return pixels(Gimp.Layer.new_from_visible(image, image, "Visible"), RGBA).astype(int)


def distance(first, second):
    """The mean difference between two layers, in levels of sRGB."""
    return abs(pixels(first, RGBA).astype(int) - pixels(second, RGBA))[..., :3].mean()


# --- Pixels ---

def test_every_precision_gets_the_same_painting_at_its_own_depth():
    for base in RGB, GREY:
        _, plain = new_image(PHOTO, base=base)
        values, expected = pixels(plain, "R'G'B' u8"), apply(SWIRL, plain)
        assert distance(expected, apply(SWIRL, plain, seed=1)) > 8
        for name in ("U8_PERCEPTUAL U16_LINEAR U16_NON_LINEAR U16_PERCEPTUAL U32_LINEAR "
                     "U32_NON_LINEAR HALF_LINEAR HALF_NON_LINEAR FLOAT_LINEAR FLOAT_NON_LINEAR "
                     "FLOAT_PERCEPTUAL").split():
            _, source = new_image(values, getattr(Precision, name), base)
            for result in by_effect(source), apply(SWIRL, source):
                assert encoding_of(result) == encoding_of(source)
                assert distance(result, expected) < 2, (name, base, distance(result, expected))


def test_linear_bytes_get_the_painting_that_their_colours_would():
    image, source = new_image(PHOTO, Precision.U8_LINEAR)
    deep = twin(source)
    deep.get_image().convert_precision(Precision.FLOAT_LINEAR)
    for coarse, fine in zip(in_gimp(source), in_gimp(deep)):
        assert encoding_of(coarse) == "RGB u8"
        assert abs(pixels(coarse) - 255 * pixels(fine)).mean() < 2


def test_steps_finer_than_eight_bits_survive():
    ramp = np.dstack([0.5 + (COLUMNS + ROWS / 120) / 160 / 255] * 3)
    for precision in Precision.U16_NON_LINEAR, Precision.U32_NON_LINEAR, Precision.FLOAT_LINEAR:
        _, source = new_image(PHOTO, precision)
        fill(source, ramp, "R'G'B' float")
        for result in in_gimp(source):
            assert len(np.unique(pixels(result, "R'G'B' u16"))) > 150


def test_a_wide_profile_gets_the_same_swirls():
    image, source = new_image(PHOTO, Precision.U16_NON_LINEAR)
    plain = in_every_host(source)
    image.convert_color_profile(Gimp.ColorProfile.new_rgb_adobe(),
                                Gimp.ColorRenderingIntent.RELATIVE_COLORIMETRIC, False)
    distances = [distance(*pair) for pair in zip(in_every_host(source), plain)]
    assert max(distances) < 2, distances


def test_a_green_beyond_srgb_is_carried_or_painted_green():
    image, source = new_image(np.full_like(PHOTO, (10, 200, 30)), Precision.U16_NON_LINEAR)
    image.set_color_profile(Gimp.ColorProfile.new_rgb_adobe())
    assert pixels(source, "RGB float")[0, 0, 0] < -0.2
    for way, result in enumerate(in_every_host(source)):
        red, green, blue = np.median(pixels(result, "RGB float"), axis=(0, 1))
        assert green > 3 * max(red, blue) if way in PAINTED else red < -0.2, (way, red, green, blue)


def test_values_above_one_and_below_zero_are_carried_or_painted_as_they_show():
    _, source = new_image(PHOTO, Precision.FLOAT_LINEAR)
    values = np.where((ROWS < 60)[..., None], (6, 5, 4), (-0.05, 0.3, 0.2))
    fill(source, values.clip(0, 1), "RGB float")
    shown = in_gimp(source)
    fill(source, values, "RGB float")
    for way, result in enumerate(in_gimp(source)):
        bright, negative = pixels(result)[..., 1] > 4.9, pixels(result)[..., 0] < -0.049
        if way in PAINTED:
            assert distance(result, shown[way]) < 2, way
        else:
            assert min(bright.mean(), negative.mean()) > 0.25, way


def test_nan_and_infinity_count_as_black_and_white():
    for values in PHOTO, np.dstack([PHOTO, np.full_like(ROWS, 250)]):
        _, source = new_image(values, Precision.FLOAT_LINEAR)
        values, results = pixels(source).copy(), []
        for odd in (0, 1, 0), (np.nan, np.inf, -np.inf):
            values[20, 30], values[60, 90], values[100, 50] = odd
            fill(source, values, encoding_of(source))
            results.append(in_gimp(source))
        for way, (expected, result) in enumerate(zip(*results)):
            assert (~np.isfinite(pixels(result))).any(axis=2).sum() <= 3, way
            assert distance(result, expected) < 0.5, (way, distance(result, expected))


# --- Alpha ---

def shape(colour, hidden, alpha):
    return np.dstack([np.where(alpha[..., None] > 0, colour, hidden), alpha])


DISC = np.clip((40 - RADIUS) * 128, 0, 255).astype(int)


def test_a_shape_over_transparency_has_no_dark_fringe():
    _, source = new_image(shape((250, 220, 90), 0, DISC))
    for way, result in enumerate(in_every_host(source)):
        keep(f"fringe-{way}", result)
        values = pixels(result, RGBA)
        red, alpha = values[..., 0], values[..., 3]
        edge = (alpha > 0) & (alpha < 255)
        assert edge.sum() > 100
        assert red[edge].mean() > red[alpha == 255].mean() - 10, (way, red[edge].mean())
        assert red[edge].min() >= red[alpha == 255].min() - 10, (way, red[edge].min())


def test_colour_hidden_under_alpha_0_never_appears():
    # From one process to the next, babl may round a linear pixel a few 65535ths differently.
    for precision, rounding in (Precision.U8_NON_LINEAR, 0), (Precision.U16_LINEAR, 16):
        layers = [new_image(shape(PHOTO, hidden, DISC), precision)[1]
                  for hidden in ((255, 0, 255), (0, 255, 0))]
        assert not np.array_equal(*map(pixels, layers))
        for way, results in enumerate(zip(*map(in_every_host, layers))):
            first, second = (pixels(result).astype(int) for result in results)
            difference = abs(first - second)[np.maximum(first, second)[..., 3] > 0]
            assert difference.max() <= rounding, (precision, way, difference.max())


def test_very_low_alpha_keeps_its_colour():
    colour = (200, 120, 40)
    opaque = np.median(pixels(apply(SWIRL, new_image(np.full_like(PHOTO, colour))[1])), (0, 1))
    _, source = new_image(shape(colour, 0, (COLUMNS // 7 + ROWS // 5) % 4))
    for way, result in enumerate(in_every_host(source)):
        values = pixels(result, RGBA).astype(int)
        seen = values[values[..., 3] > 0]
        assert len(seen) > 10000 and seen[:, 3].max() <= 4
        if way in PAINTED:
            assert abs(np.median(seen[:, :3], axis=0) - opaque).max() < 12, way
        else:
            assert abs(seen[:, :3] - colour).max() <= 1, way


def test_an_opaque_layer_stays_opaque_to_its_edges():
    for precision in Precision.U8_NON_LINEAR, Precision.FLOAT_LINEAR:
        _, source = new_image(shape(PHOTO, 0, np.full_like(ROWS, 255)), precision)
        for result in in_every_host(source):
            assert (pixels(result, "RGBA float")[..., 3] == 1).all()


# --- Layers ---

def assert_stands_in_for(source):
    """The image must look as if the source itself had been given the result's pixels."""
    for name, way in WAYS[::2]:
        layer, model = twin(source), twin(source)
        result = apply(name, layer, **way)
        assert result.get_offsets() == layer.get_offsets()
        assert result.get_parent() == layer.get_parent()
        assert not np.array_equal(pixels(result), pixels(layer))
        fill(model, pixels(result, RGBA), RGBA)
        assert abs(composite(layer.get_image()) - composite(model.get_image())).max() <= 1


def over_backdrop(values, parent=False):
    image, backdrop = new_image(PHOTO[::-1])
    backdrop.set_name("Backdrop")
    group = Gimp.GroupLayer.new(image, "Group") if parent else None
    if group:
        image.insert_layer(group, None, 0)
    return add_layer(image, values, group)


def test_a_layer_larger_than_the_canvas_and_a_small_one():
    for values, offsets in (photograph(231, 197), (-41, -33)), (PHOTO[:23, :31], (140, 50)):
        layer = over_backdrop(values)
        layer.set_offsets(*offsets)
        assert_stands_in_for(layer)


def test_a_moved_shape_does_not_show_twice():
    layer = over_backdrop(shape(PHOTO, 0, DISC), parent=True)
    layer.set_offsets(13, -7)
    assert_stands_in_for(layer)


def test_a_mask_a_mode_and_an_opacity_blend_as_they_did():
    for mode in "NORMAL", "SCREEN", "OVERLAY_LEGACY", "LCH_COLOR", "ERASE":
        layer = over_backdrop(PHOTO)
        layer.set_offsets(9, 5)
        layer.set_mode(getattr(Gimp.LayerMode, mode))
        layer.set_opacity(70)
        layer.add_mask(layer.create_mask(Gimp.AddMaskType.COPY))
        assert_stands_in_for(layer)


def test_a_layer_in_a_locked_group():
    layer = over_backdrop(shape(PHOTO, 0, DISC), parent=True)
    group = layer.get_parent()
    for lock in group.set_lock_content, group.set_lock_position, group.set_lock_visibility:
        lock(True)
    layer.set_lock_alpha(True)
    before = composite(layer.get_image())
    result = apply(STIR, layer)
    assert group.get_children() == [result, layer] and not layer.get_visible()
    assert abs(composite(layer.get_image()) - before).max() <= 1


def test_a_group_is_painted_as_its_merged_layers_are():
    layer = over_backdrop(PHOTO, parent=True)
    group = layer.get_parent()
    add_layer(layer.get_image(), shape((250, 220, 90), 0, DISC), group).set_offsets(-20, 30)
    for result, expected in zip(by_procedures(group), by_procedures(twin(group).merge())):
        assert result.get_offsets()[1:] == (-20, 0)
        assert np.array_equal(pixels(result), pixels(expected))


def test_a_pass_through_group_is_taken_unless_one_layer_cannot_blend_like_it():
    layer = over_backdrop(shape(PHOTO, 0, DISC), parent=True)
    group, image = layer.get_parent(), layer.get_image()
    group.set_mode(Gimp.LayerMode.PASS_THROUGH)
    layer.set_mode(Gimp.LayerMode.MULTIPLY)
    status, message = call(STIR, image, [group])
    assert status == Status.EXECUTION_ERROR and "pass-through" in message
    layer.set_mode(Gimp.LayerMode.NORMAL)
    before = composite(image)
    apply(STIR, group)
    assert abs(composite(image) - before).max() <= 1


def test_a_shadow_that_reaches_beyond_its_group_is_kept():
    for on_group in False, True:
        layer = over_backdrop(shape(PHOTO, 0, np.full_like(ROWS, 255))[:40, :50], parent=True)
        layer.set_offsets(30, 30)
        group, plain = layer.get_parent(), composite(layer.get_image())
        owner = group if on_group else layer
        owner.append_filter(Gimp.DrawableFilter.new(owner, "gegl:dropshadow", ""))
        before = composite(layer.get_image())
        assert abs(before - plain).max() > 20
        apply(STIR, group)
        assert abs(composite(layer.get_image()) - before).max() <= 1, on_group


def test_a_text_layer_stays_text():
    image, _ = new_image(PHOTO)
    text = Gimp.TextLayer.new(image, "Stirry", Gimp.context_get_font(), 48, Gimp.Unit.pixel())
    image.insert_layer(text, None, 0)
    text.set_offsets(10, 30)
    assert pixels(text)[..., 3].max() == 255
    assert_stands_in_for(text)
    apply(SWIRL, text)
    assert text.is_text_layer() and text.get_text() == "Stirry"


# --- Shapes ---

def test_extreme_odd_and_prime_sizes_are_filled_to_every_edge():
    for width, height in (1, 1), (1, 5000), (5000, 1), (2, 3), (600, 20), (127, 131), (257, 61):
        _, source = new_image(np.full((height, width, 3), (150, 170, 190)))
        for way, result in enumerate(in_every_host(source)):
            values = pixels(result).astype(int)
            assert values.shape == (height, width, 3)
            if way in PAINTED:
                assert values.max(axis=2).min() > 40, (width, height, way)
            else:
                assert (values == (150, 170, 190)).all(), (width, height, way)


def test_a_twirl_on_a_strip_is_round_and_centred():
    for width, height in (600, 20), (20, 600):
        y, x = np.indices((height, width)) + 0.5
        _, source = new_image(np.zeros((height, width, 3)), Precision.FLOAT_NON_LINEAR)
        fill(source, np.dstack([x, y, y]) / 600, "R'G'B' float")
        here = x - width / 2 + 1j * (y - height / 2)
        for name, still in (STIR, {}), (SWIRL, {"flow": "still", "brushwork": 0.0, "hold": 0.0}):
            moved = 600 * pixels(apply(name, source, gestures="twirl radius=0.45 0.5,0.5", **still))
            origin = moved[..., 0] - width / 2 + 1j * (moved[..., 1] - height / 2)
            assert abs(origin - here)[abs(here) > 9].max() < 0.001
            assert abs(abs(origin) - abs(here)).max() < 0.5
            turn = np.angle(here / origin)[height // 2 - 10:, width // 2 - 10:][:20, :20]
            assert turn[9, 9] > 1 and abs(turn - np.rot90(turn)).max() < 0.02


# --- Selections ---

def selected(mask, values=PHOTO):
    image, layer = new_image(values)
    channel = Gimp.Channel.new(image, "Mask", *mask.shape[::-1], 100, Gegl.Color.new("red"))
    image.insert_channel(channel, None, 0)
    fill(channel, mask * 255 if mask.dtype == bool else mask, encoding_of(channel))
    image.select_item(Gimp.ChannelOps.REPLACE, channel)
    return layer


def results_around(layer, role):
    """Returns the pixels that each way gives, having checked that the selection is unchanged."""
    selection = layer.get_image().get_selection()
    before = pixels(selection)
    results = [pixels(apply(name, layer, selection=role, paint_obstacles=False, **way))
               for name, way in WAYS]
    assert np.array_equal(pixels(selection), before)
    return results


def test_odd_selections_stand_still_and_the_rest_is_painted():
    one = (ROWS == 50) & (COLUMNS == 70)
    masks = {"three sides": ROWS > 70, "one pixel": one, "all but one": ~one,
             "islands": (ROWS % 2 == 0) & (COLUMNS % 2 == 0), "ring": abs(RADIUS - 40) < 3}
    for name, mask in masks.items():
        for role, still in ("obstacle", mask), ("container", ~mask):
            for way, result in enumerate(results_around(selected(mask), role)):
                same = (result == PHOTO).all(axis=2)
                assert same[still].all(), (name, role, way)
                assert way > 0 or same[~still].mean() < 0.2, (name, role, same[~still].mean())


def test_a_pocket_inside_a_ring_keeps_its_own_paint():
    values = np.where((RADIUS < 40)[..., None], (220, 40, 30), (30, 60, 220))
    values = values + (PHOTO[..., 1:2] // 8)
    ring = abs(RADIUS - 40) < 1
    for way, result in enumerate(results_around(selected(ring, values), "obstacle")):
        reddish = result[..., 0] > result[..., 2]
        assert reddish[RADIUS < 39].mean() > (0.99 if way == 0 else 0.99999), way
        assert reddish[RADIUS > 41].mean() < (0.1 if way == 0 else 0.00001), way
        assert (result != values).any(axis=2)[RADIUS < 39].mean() > 0.2, way


def test_a_feathered_selection_leaves_a_soft_edge():
    feathered = np.clip((ROWS - 30) * 255 / 80, 0, 255).astype(int)  # half at row 70
    for role, mask in ("obstacle", feathered), ("container", 255 - feathered):
        for way, result in enumerate(results_around(selected(mask), role)):
            keep(f"feather-{role}-{way}", new_image(result)[1])
            change = abs(result.astype(int) - PHOTO).mean(axis=(1, 2))
            assert not change[71:].any()
            assert change[67:70].mean() < 0.2 * change[:40].mean(), (way, change[60:72])
            assert change[45:55].mean() > change[67:70].mean()


def test_a_selection_wholly_off_the_layer():
    image, source = new_image(PHOTO)
    free = [pixels(result) for result in by_procedures(source)]
    image.resize(300, 120, 0, 0)
    select(image, 200, 10, 50, 50)
    assert all(map(np.array_equal, results_around(source, "obstacle"), free))
    assert all(np.array_equal(result, PHOTO) for result in results_around(source, "container"))


# --- Saved files and limits ---

def test_an_xcf_of_version_1_opens():
    image = Gimp.file_load(Mode.NONINTERACTIVE, Gio.File.new_for_path(str(DATA / "version-1.xcf")))
    result, source, effected = (image.get_layer_by_name(name)
                                for name in ("Stir Paint", "Source", "Effect"))
    settings = recorded(result)
    assert settings["gestures"] == (DATA / "version-1.gestures").read_text()
    assert not np.array_equal(pixels(apply(STIR, source, **settings)), pixels(source))
    config = effected.get_filters()[0].get_config()
    assert (config.get_property("seed"), config.get_property("relief")) == (7, 0.5)
    assert config.get_property("palette") == "irises"


def test_limits_are_refused_by_name():
    image, source = new_image(PHOTO)
    wide = Gimp.Layer.new(image, "Wide", 6000, 4000, Gimp.ImageType.RGB_IMAGE, 100,
                          Gimp.LayerMode.NORMAL)
    image.insert_layer(wide, None, 0)
    for layer, settings, cause in [(source, {"gestures": "settle;" * 100001}, "100000 gestures"),
                                   (source, {"gestures": "wait seconds=3601"}, "0 to 3600"),
                                   (wide, {"frames": 9999}, "at most 416 frames")]:
        for name in SWIRL, STIR:
            status, message = call(name, image, [layer], **settings)
            assert status == Status.EXECUTION_ERROR and cause in message, message
    assert image.get_layers() == [wide, source]
