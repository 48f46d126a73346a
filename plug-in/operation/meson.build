# It has a folder to itself, since GEGL loads every library under a folder in GEGL_PATH.
operation = shared_module('stirry', 'operation.c',
  name_prefix: '',
  dependencies: [host, dependency('gmodule-2.0')],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: dependency('gegl-0.4').get_variable('pluginsdir',
    pkgconfig_define: ['prefix', get_option('prefix')]))
