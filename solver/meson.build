solver_sources = files(
  'animation.c', 'settings.c', 'settings-table.c', 'presets.c', 'render.c', 'scene.c')

subdir('base')
subdir('dye')
subdir('flow')
subdir('fluid')
subdir('paint')
subdir('picture')
subdir('presets')
subdir('sight')

solver_needs = [dependency('glib-2.0', version: '>= 2.74'), dependency('intl'),
  cc.find_library('m', required: false), visible_locks]
project_root = include_directories('..')

solver = declare_dependency(
  link_with: static_library('stirry-solver', solver_sources,
    include_directories: project_root,
    dependencies: solver_needs,
    gnu_symbol_visibility: 'hidden'),
  include_directories: project_root,
  dependencies: solver_needs)
