"""Runs in GIMP, with a translation that starts each text with «."""

from gi.repository import Gegl, Gimp

words = {}
for name in "plug-in-stirry-swirl", "plug-in-stirry-stir":
    procedure = Gimp.get_pdb().lookup_procedure(name)
    words[name] = [procedure.get_menu_label(), procedure.get_blurb(), procedure.get_help()]
    for spec in procedure.get_arguments()[3:] + procedure.get_return_values():
        words[f"{name} {spec.name}"] = [spec.get_nick(), spec.get_blurb()]

Gegl.init(None)
words["stirry:swirl"] = [Gegl.Operation.get_key("stirry:swirl", key)
                         for key in ("title", "description", "gimp:menu-label")]
for spec in Gegl.Operation.list_properties("stirry:swirl"):
    words[f"stirry:swirl {spec.name}"] = [spec.get_nick(), spec.get_blurb()]

assert "plug-in-stirry-stir seed" in words and "stirry:swirl seed" in words
untranslated = [(key, text) for key in words for text in words[key] if "«" not in (text or "")]
assert not untranslated, untranslated
