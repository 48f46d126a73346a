"""What the scripts that launch.py runs inside GIMP share."""

import configparser
import os
import re
import runpy
import time
import traceback
from pathlib import Path

import numpy as np
from gi.repository import Babl, Gegl, Gimp, Gio

FOLDER = Path(os.environ["STIRRY_FOLDER"])
SAMPLE = Path(__file__).resolve().parents[2] / "docs/sample.jpg"
DATA = Path(__file__).resolve().parents[1] / "data"
LOG = open(FOLDER / "log", errors="replace")  # a test reads what it expects GIMP to say
SWIRL, STIR = "plug-in-stirry-swirl", "plug-in-stirry-stir"
Mode, Precision, Status = Gimp.RunMode, Gimp.Precision, Gimp.PDBStatusType
TYPES = {"u8": np.uint8, "u16": np.uint16, "u32": np.uint32, "half": np.float16,
         "float": np.float32, "double": np.float64}
# Any plug-in may find, as it quits, that GIMP has hung up first.
COMPLAINT = re.compile(r"^\(stirry:\d+\)(?!.*Broken pipe).*|^GIMP-Error.*", re.MULTILINE)


def say(text):
    with open(FOLDER / "report", "a") as report:
        print(text, file=report)


def note(text):
    for line in str(text).splitlines():
        say("# " + line)


def main():
    Gegl.init(None)
    Gimp.get_plug_in().set_pdb_error_handler(Gimp.PDBErrorHandler.PLUGIN)
    script = runpy.run_path(os.environ["STIRRY_SCRIPT"])
    tests = [(name[5:].replace("_", "-"), test) for name, test in script.items()
             if name.startswith("test_") and re.search(os.environ["STIRRY_ONLY"], name)]
    say(f"1..{len(tests)}")
    for number, (name, test) in enumerate(tests, 1):
        try:
            test()
            complaints = COMPLAINT.findall(LOG.read())
            assert not complaints, complaints
            say(f"ok {number} {name}")
        except Exception:
            note(traceback.format_exc() + LOG.read())
            say(f"not ok {number} {name}")
        for image in Gimp.get_images():
            image.clean_all()


def wait_for(condition, what, seconds=300):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.03)
    return value


# --- Pixels ---

def encoding_of(drawable):
    """Returns the name of the drawable's own format, such as "R'G'B' u8"."""
    return Babl.format_get_encoding(drawable.get_format())


def whole(drawable):
    return Gegl.Rectangle.new(0, 0, drawable.get_width(), drawable.get_height())


def pixels(drawable, encoding=None):
    """Returns rows of pixels: the drawable's own numbers, or those of `encoding` in sRGB."""
    data = drawable.get_buffer().get(whole(drawable), 1, encoding, Gegl.AbyssPolicy.NONE)
    kind = TYPES[(encoding or encoding_of(drawable)).split()[1]]
    return np.frombuffer(data, kind).reshape(drawable.get_height(), drawable.get_width(), -1)


def fill(drawable, values, encoding):
    buffer = drawable.get_buffer()
    buffer.set(whole(drawable), encoding, values.astype(TYPES[encoding.split()[1]]).tobytes())
    buffer.flush()
    drawable.update(0, 0, drawable.get_width(), drawable.get_height())


def photograph(width, height, path=SAMPLE):
    """Returns the rows of a photograph stretched to this size, as R'G'B' u8."""
    graph = Gegl.Node()
    load, scale, sink = map(graph.create_child,
                            ["gegl:load", "gegl:scale-size", "gegl:write-buffer"])
    buffer = Gegl.Buffer.new("R'G'B' u8", 0, 0, width, height)
    load.set_property("path", str(path))
    for name, value in ("x", width), ("y", height), ("abyss-policy", Gegl.AbyssPolicy.CLAMP):
        scale.set_property(name, value)
    sink.set_property("buffer", buffer)
    load.link(scale)
    scale.link(sink)
    sink.process()
    data = buffer.get(buffer.get_extent(), 1, None, Gegl.AbyssPolicy.NONE)
    return np.frombuffer(data, np.uint8).reshape(height, width, 3)


def add_layer(image, values, parent=None):
    """Adds a layer of `values`, which are rows of R'G'B' or R'G'B'A u8, on top."""
    height, width, components = values.shape
    grey = image.get_base_type() == Gimp.ImageBaseType.GRAY
    kind = ("GRAY" if grey else "RGB") + "A" * (components == 4) + "_IMAGE"
    layer = Gimp.Layer.new(image, "Source", width, height, getattr(Gimp.ImageType, kind), 100,
                           Gimp.LayerMode.NORMAL)
    image.insert_layer(layer, parent, 0)
    fill(layer, values, "R'G'B'A u8" if components == 4 else "R'G'B' u8")
    return layer


def new_image(values, precision=Precision.U8_NON_LINEAR, base=Gimp.ImageBaseType.RGB):
    """Returns an image of one layer, and that layer."""
    image = Gimp.Image.new_with_precision(values.shape[1], values.shape[0], base, precision)
    return image, add_layer(image, values)


def select(image, x, y, width, height):
    image.select_rectangle(Gimp.ChannelOps.REPLACE, x, y, width, height)


def save_and_reopen(image):
    file = Gio.File.new_for_path(str(FOLDER / "saved.xcf"))
    assert Gimp.file_save(Mode.NONINTERACTIVE, image, file, None)
    return Gimp.file_load(Mode.NONINTERACTIVE, file)


def keep(name, layer):
    """Saves a layer for a person to look at, if STIRRY_KEEP names a folder."""
    if folder := os.environ.get("STIRRY_KEEP"):
        head = (f"P7\nWIDTH {layer.get_width()}\nHEIGHT {layer.get_height()}\nDEPTH 4\n"
                "MAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n")
        Path(folder, name + ".pam").write_bytes(head.encode() + pixels(layer, "R'G'B'A u8").data)


# --- Calls ---

def call(name, image, drawables, mode=Mode.NONINTERACTIVE, **settings):
    """Returns the status, and then the new layer or the error's message."""
    procedure = Gimp.get_pdb().lookup_procedure(name)
    config = procedure.create_config()
    config.set_property("run-mode", mode)
    config.set_property("image", image)
    config.set_core_object_array("drawables", drawables)
    for key, value in settings.items():
        config.set_property(key, value)
    result = procedure.run(config)
    return result.index(0), result.index(1) if result.length() > 1 else None


def apply(name, drawable, **settings):
    status, result = call(name, drawable.get_image(), [drawable], **settings)
    assert status == Status.SUCCESS, result
    return result


def twin(layer):
    """Returns the same layer in a copy of its image."""
    return layer.get_image().duplicate().get_layer_by_name(layer.get_name())


def add_effect(layer, **settings):
    effect = Gimp.DrawableFilter.new(layer, "stirry:swirl", "")
    for key, value in settings.items():
        effect.get_config().set_property(key, value)
    effect.update()
    layer.append_filter(effect)


def recorded(layer):
    """Returns the settings that a result remembers, as arguments for `call`."""
    file = configparser.ConfigParser(interpolation=None)
    file.read_string(bytes(layer.get_parasite("stirry-recipe").get_data()).decode())
    readers = {"gint": int, "gdouble": float, "gboolean": "true".__eq__,
               "gchararray": lambda text: text.replace("\\n", "\n")}
    return {spec.name: readers[spec.value_type.name](file["Settings"][spec.name])
            for spec in Gimp.get_pdb().lookup_procedure(STIR).get_arguments()[3:]
            if spec.name in file["Settings"]}
