# The built-in presets are compiled in, so that the plug-in is one file. This is their order.
presets = [
  'van-gogh', 'starry-night', 'wheat-field', 'sunflowers', 'irises', 'impasto', 'portrait',
  'whirlpool', 'marbling',
  'rolling-waves', 'soap-film', 'falling-plumes', 'ink', 'smoke', 'marbled-paper', 'melting',
  'oil-in-water',
]

preset_strings = []
foreach name : presets
  preset_strings += '"' + import('fs').read(name + '.stirry').replace('\n', '\\n') + '"'
endforeach

configure_file(input: 'built-in.h.in', output: 'built-in.h',
  configuration: {'PRESETS': ',\n    '.join(preset_strings)})
