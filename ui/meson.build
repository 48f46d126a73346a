# The live canvas needs only GTK, so that the benchmark can run it without GIMP.
canvas_needs = [solver, dependency('gtk+-3.0', include_type: 'system'), dependency('babl-0.1')]
live_canvas = declare_dependency(
  link_with: static_library('stirry-canvas',
    'canvas.c', 'display.c', 'rendering.c', 'marks.c', 'preview.c', 'stirring.c',
    'viewport.c', 'worker.c',
    dependencies: canvas_needs),
  dependencies: canvas_needs)

dialogs_needs = [live_canvas, dependency('gimpui-3.0', include_type: 'system')]
dialogs = declare_dependency(
  link_with: static_library('stirry-dialogs',
    'command-line.c',
    'controls.c', 'dyeing.c', 'gallery.c', 'palette.c', 'stir-dialog.c', 'swirl-dialog.c', 'tools.c',
    'widgets.c', 'window.c',
    dependencies: dialogs_needs),
  dependencies: dialogs_needs)
