"""What `./dev run` has GIMP's batch interpreter do: open a file, paint it, and export it."""

import sys
from typing import Any

from gi.repository import Gimp, Gio, GObject


def parse(spec: GObject.ParamSpec, text: str) -> Any:
    """Returns the argument's value. GIMP itself would put its default for a wrong one."""
    if spec.value_type == GObject.TYPE_STRING:
        if spec.g_type_instance.g_class.g_type.name != "GimpParamChoice":
            return text
        choices = {nick: nick for nick in Gimp.param_spec_choice_get_choice(spec).list_nicks()}
    elif spec.value_type == GObject.TYPE_BOOLEAN:
        choices = {"true": True, "false": False}
    else:
        whole = spec.value_type == GObject.TYPE_INT
        try:
            number = int(text) if whole else float(text)
            if spec.minimum <= number <= spec.maximum:
                return number
        except ValueError:
            pass
        raise ValueError(f"{spec.name} cannot be “{text}”: it is a {'whole ' * whole}number "
                         f"from {spec.minimum:.10g} to {spec.maximum:.10g}")
    if text.lower() not in choices:
        raise ValueError(f"{spec.name} cannot be “{text}”: it is one of {', '.join(choices)}")
    return choices[text.lower()]


def paint(source: str, target: str, *settings: str) -> None:
    procedure = Gimp.get_pdb().lookup_procedure("plug-in-stirry-swirl")
    config = procedure.create_config()
    specs = {spec.name: spec for spec in procedure.get_arguments()[3:]}
    for name, _, text in (setting.partition("=") for setting in settings):
        if name not in specs:
            raise ValueError(f"there is no setting “{name}”")
        config.set_property(name, parse(specs[name], text))

    batch = Gimp.RunMode.NONINTERACTIVE
    image = Gimp.file_load(batch, Gio.File.new_for_path(source))
    if not image:
        raise ValueError(f"cannot open {source}: {Gimp.get_pdb().get_last_error()}")
    image.policy_rotate(False)
    if image.get_base_type() == Gimp.ImageBaseType.INDEXED:
        image.convert_rgb()
    layers = image.get_layers()
    layer = image.merge_visible_layers(Gimp.MergeType.CLIP_TO_IMAGE) if layers[1:] else layers[0]
    config.set_property("run-mode", batch)
    config.set_property("image", image)
    config.set_core_object_array("drawables", [layer])
    result = procedure.run(config)
    if result.index(0) != Gimp.PDBStatusType.SUCCESS:
        raise ValueError(result.index(1))
    if not target.lower().endswith(".xcf"):
        image.remove_layer(layer)
    if not Gimp.file_save(batch, image, Gio.File.new_for_path(target), None):
        raise ValueError(f"cannot write {target}: {Gimp.get_pdb().get_last_error()}")


def main(folder: str) -> None:
    """Reads the file `arguments` in `folder`, and leaves `done` there if all went well."""
    Gimp.get_plug_in().set_pdb_error_handler(Gimp.PDBErrorHandler.PLUGIN)
    with open(f"{folder}/arguments", encoding="utf-8") as file:
        arguments = file.read().split("\0")[:-1]
    try:
        paint(*arguments)
    except ValueError as error:
        print(f"dev: {error}", file=sys.stderr)
    else:
        open(f"{folder}/done", "w").close()
