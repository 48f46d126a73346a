"""The two procedures, as a script calls them."""

import itertools

import numpy as np
from gi.repository import Gegl, Gimp
from harness import (STIR, SWIRL, Precision, Status, add_layer, apply, call, encoding_of,
                     fill, new_image, photograph, pixels, recorded, save_and_reopen, select)

PHOTO = photograph(200, 150)
GREY, RGB = Gimp.ImageBaseType.GRAY, Gimp.ImageBaseType.RGB
PUSH = "push radius=0.15 strength=1 0.7,0.6 0.8,0.7"  # leaves the left half alone


def with_alpha(alpha):
    return np.dstack([PHOTO, np.broadcast_to(alpha, PHOTO.shape[:2])])


def composite(image):
    return pixels(Gimp.Layer.new_from_visible(image, image, "Visible"), "R'G'B'A u8").astype(int)


def refusal(image, drawables, **settings):
    layers = image.get_layers()
    status, message = call(SWIRL, image, drawables, **settings)
    assert status == Status.EXECUTION_ERROR
    assert image.get_layers() == layers
    return message


def test_swirl_adds_a_painting_directly_above_the_source():
    image, source = new_image(PHOTO)
    top = add_layer(image, PHOTO[:10, :10])
    result = apply(SWIRL, source)
    assert image.get_layers() == [top, result, source]
    assert source.get_visible() and np.array_equal(pixels(source), PHOTO)
    assert (pixels(result) != PHOTO).any(axis=2).mean() > 0.9


def test_the_seed_decides_the_painting():
    _, source = new_image(PHOTO)
    first, again, other = (pixels(apply(SWIRL, source, seed=seed)) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_stir_paint_changes_nothing_until_stirred():
    _, source = new_image(PHOTO)
    assert np.array_equal(pixels(apply(STIR, source)), PHOTO)


def assert_push_keeps_other_bytes(source):
    result = apply(STIR, source, gestures=PUSH)
    before, after = pixels(source), pixels(result)
    assert encoding_of(result) == encoding_of(source)
    assert after[:, :100].tobytes() == before[:, :100].tobytes(), encoding_of(source)
    assert after.tobytes() != before.tobytes()
    return result


def test_every_precision_keeps_untouched_bytes_and_gets_the_same_colours():
    for base, values in itertools.product([RGB, GREY], [PHOTO, with_alpha(200)]):
        expected = None
        for name in ("FLOAT_LINEAR U8_NON_LINEAR U8_PERCEPTUAL U16_LINEAR U16_NON_LINEAR "
                     "U32_LINEAR HALF_NON_LINEAR DOUBLE_LINEAR").split():
            _, source = new_image(values, getattr(Precision, name), base)
            colours = pixels(assert_push_keeps_other_bytes(source), "R'G'B'A u8").astype(int)
            expected = colours if expected is None else expected
            assert abs(colours - expected).max() <= 2, name


def test_odd_floats_stay_where_nothing_touched_them():
    _, source = new_image(PHOTO, Precision.FLOAT_LINEAR)
    values = pixels(source).copy()
    values[10, 10:14, 0] = np.nan, np.inf, -3, 1e30
    values[95, 145] = np.nan
    fill(source, values, "RGB float")
    assert_push_keeps_other_bytes(source)


def test_profiles_keep_untouched_bytes():
    for base, profile in ((RGB, Gimp.ColorProfile.new_rgb_adobe()),
                          (GREY, Gimp.ColorProfile.new_d50_gray_lab_trc())):
        for precision in Precision.U8_NON_LINEAR, Precision.U16_NON_LINEAR, Precision.FLOAT_LINEAR:
            image, source = new_image(PHOTO, precision, base)
            assert image.set_color_profile(profile)
            assert_push_keeps_other_bytes(source)


def test_a_wide_profile_gets_the_same_painting():
    image, source = new_image(PHOTO, Precision.U16_NON_LINEAR)
    plain = pixels(apply(SWIRL, source), "R'G'B' u8").mean(axis=(0, 1))
    image.convert_color_profile(Gimp.ColorProfile.new_rgb_adobe(),
                                Gimp.ColorRenderingIntent.RELATIVE_COLORIMETRIC, False)
    assert abs(pixels(apply(SWIRL, source), "R'G'B' u8").mean(axis=(0, 1)) - plain).max() < 1.5


def test_the_selection_stands_still_on_an_offset_layer():
    image, source = new_image(PHOTO)
    source.set_offsets(-30, -20)
    select(image, 40, 30, 50, 60)
    selection = pixels(image.get_selection())
    inside = np.zeros(PHOTO.shape[:2], bool)
    inside[50:110, 70:120] = True
    for role, still in ("obstacle", inside), ("container", ~inside):
        result = apply(SWIRL, source, selection=role, paint_obstacles=False)
        same = (pixels(result) == PHOTO).all(axis=2)
        assert result.get_offsets()[1:] == (-30, -20)
        assert same[still].all() and same[~still].mean() < 0.1
    assert np.array_equal(pixels(image.get_selection()), selection)


def test_select_all_is_no_obstacle_even_on_a_larger_layer():
    image, source = new_image(PHOTO)
    image.resize(120, 100, -30, -20)
    free = pixels(apply(SWIRL, source))
    Gimp.Selection.all(image)
    assert np.array_equal(pixels(apply(SWIRL, source)), free)


def add_mask(layer):
    mask = layer.create_mask(Gimp.AddMaskType.WHITE)
    layer.add_mask(mask)
    fill(mask, PHOTO[..., 0], "Y u8")
    return mask


def add_effect(layer, operation):
    layer.append_filter(Gimp.DrawableFilter.new(layer, operation, ""))


def test_an_unstirred_result_leaves_the_image_looking_the_same():
    def locked(layer):
        layer.set_opacity(50)
        for lock in layer.set_lock_content, layer.set_lock_position, layer.set_lock_visibility:
            lock(True)

    def shadowed(layer):
        layer.resize(100, 80, -40, -30)
        layer.add_alpha()
        add_effect(layer, "gegl:dropshadow")

    for grouped in False, True:
        for change in (locked, add_mask, shadowed,
                       lambda layer: layer.set_mode(Gimp.LayerMode.MULTIPLY),
                       lambda layer: add_effect(layer, "gegl:invert-gamma")):
            if grouped and change is shadowed:
                continue
            image, _ = new_image(PHOTO[::-1])
            group = Gimp.GroupLayer.new(image, "Group") if grouped else None
            if group:
                image.insert_layer(group, None, 0)
            layer = add_layer(image, PHOTO, group)
            change(group or layer)
            before = composite(image)
            images = len(Gimp.get_images())
            apply(STIR, group or layer)
            assert abs(composite(image) - before).max() <= 1, (grouped, change)
            assert len(Gimp.get_images()) == images


def test_the_source_is_hidden_only_if_it_would_show_through():
    for alpha, visible in (255, True), (254, False):
        _, source = new_image(with_alpha(alpha))
        result = apply(SWIRL, source)
        assert source.get_visible() == visible
        assert (pixels(result)[..., 3] == 255).all() == visible


def test_a_layer_in_a_group_and_its_mask_mean_the_layer():
    image, _ = new_image(PHOTO)
    group = Gimp.GroupLayer.new(image, "Group")
    image.insert_layer(group, None, 0)
    source = add_layer(image, PHOTO, group)
    result = apply(STIR, add_mask(source))
    assert group.get_children() == [result, source]


def test_a_floating_selection_becomes_a_layer():
    image, base = new_image(PHOTO)
    select(image, 40, 30, 50, 60)
    floating = Gimp.Selection.float(image, [base], 0, 0)
    result = apply(STIR, floating)
    assert image.get_layers() == [result, floating, base] and not image.get_floating_sel()
    assert np.array_equal(pixels(result, "R'G'B' u8"), PHOTO[30:90, 40:90])


def test_thin_and_tiny_layers():
    for width, height in (1, 1), (1, 700), (601, 3):
        _, source = new_image(photograph(700, 700)[:height, :width])
        assert pixels(apply(SWIRL, source)).shape == (height, width, 3)


def test_wrong_input_is_refused_by_name():
    image, source = new_image(PHOTO)
    other = add_layer(image, PHOTO)
    channel = Gimp.Channel.new(image, "Channel", 200, 150, 50, Gegl.Color.new("red"))
    image.insert_channel(channel, None, 0)
    assert "no drawable" in refusal(image, [])
    assert "several" in refusal(image, [source, other])
    assert "channel" in refusal(image, [channel])
    assert "not been added" in refusal(image, [source.copy()])
    assert "line 2" in refusal(image, [source], gestures="stir 0,0 1,1\nwhisk 0,0").lower()
    image.convert_indexed(Gimp.ConvertDitherType.NONE, Gimp.ConvertPaletteType.WEB, 0, 0, 0, "")
    assert "indexed" in refusal(image, [source])


def test_a_layer_too_large_to_hold_is_refused():
    image, _ = new_image(PHOTO)
    huge = Gimp.Layer.new(image, "Huge", 40000, 40000, Gimp.ImageType.RGB_IMAGE, 100,
                          Gimp.LayerMode.NORMAL)
    image.insert_layer(huge, None, 0)
    assert "too large" in refusal(image, [huge])


def test_the_result_remembers_its_settings_in_an_xcf():
    image, source = new_image(PHOTO)
    first = pixels(apply(SWIRL, source, gestures=PUSH + "\nlight 0.3,0.2", relief=0.7, seed=-5))
    result, source = save_and_reopen(image).get_layers()
    assert np.array_equal(pixels(apply(SWIRL, source, **recorded(result))), first)
