plug_in_folder = gimp.get_variable('gimplibdir',
  pkgconfig_define: ['prefix', get_option('prefix')]) / 'plug-ins' / 'stirry'
# GIMP lets a plug-in read catalogues only from its own folder, so all three hosts read them there.
locale_folder = plug_in_folder / 'locale'

# What every host shares. It needs GEGL, but not GIMP.
host_needs = [solver, dependency('gegl-0.4', version: '>= 0.4.50')]
host = declare_dependency(
  link_with: static_library('stirry-host', 'pixels.c', 'properties.c', 'recipe.c', 'translations.c',
    c_args: '-DSTIRRY_LOCALE_FOLDER="@0@"'.format(locale_folder),
    dependencies: host_needs,
    gnu_symbol_visibility: 'hidden'),
  dependencies: host_needs)

plug_in = executable('stirry', 'frames.c', 'procedures.c', 'result.c', 'resume.c', 'run.c', 'source.c',
  dependencies: [host, dialogs, gimp],
  win_subsystem: 'windows',
  install: true,
  install_dir: plug_in_folder)

subdir('command')
subdir('operation')
subdir('po')

alias_target('installed', plug_in, command, manual_page, operation, catalogues)
