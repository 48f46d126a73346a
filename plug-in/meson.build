# What every host shares. It needs GEGL, but not GIMP.
host_needs = [solver, dependency('gegl-0.4', version: '>= 0.4.50')]
host = declare_dependency(
  link_with: static_library('stirry-host', 'pixels.c', 'properties.c', 'recipe.c',
    dependencies: host_needs,
    gnu_symbol_visibility: 'hidden'),
  dependencies: host_needs)

gimp = dependency('gimp-3.0', include_type: 'system')
plug_in = executable('stirry', 'frames.c', 'procedures.c', 'result.c', 'resume.c', 'run.c', 'source.c',
  dependencies: [host, dialogs, gimp],
  install: true,
  install_dir: gimp.get_variable('gimplibdir', pkgconfig_define: ['prefix', get_option('prefix')])
    / 'plug-ins' / 'stirry')

subdir('command')
subdir('operation')
