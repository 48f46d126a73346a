# GIMP itself needs all of these.
command_needs = [host,
  dependency('gexiv2', version: '>= 0.14', include_type: 'system'),
  dependency('libjpeg'),
  dependency('libpng'),
  dependency('libtiff-4', version: '>= 4.5'),
  dependency('zlib')]
command_parts = static_library('stirry-command', 'jpeg.c', 'png.c', 'raster.c', 'request.c', 'tiff.c',
  dependencies: command_needs)
command = executable('stirry', 'main.c', link_with: command_parts, dependencies: command_needs,
  install: true)

manual = executable('manual', 'manual.c', link_with: command_parts, dependencies: host)
manual_page = custom_target(input: 'stirry.1.in', output: 'stirry.1',
  command: [manual, '@INPUT@'], capture: true,
  install: true, install_dir: get_option('mandir') / 'man1')
settings_page = custom_target(input: 'settings.md.in', output: 'settings.md',
  command: [manual, '@INPUT@'], capture: true, build_by_default: true)
run_target('settings-page',
  command: ['cp', settings_page, meson.project_source_root() / 'docs' / 'settings.md'])
