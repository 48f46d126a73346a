project('stirry', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.1',
  default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=3', 'debug=true',
    'prefix=/usr']) # GIMP looks for plug-ins only under its own prefix

cc = meson.get_compiler('c')

# No contraction and no fast maths: every vector level must round alike.
add_project_arguments(
  '-fopenmp-simd', '-ffp-contract=off', '-fno-math-errno', '-fno-trapping-math',
  '-Wshadow', '-Wmissing-prototypes', '-Wno-unused-parameter', '-Wno-missing-field-initializers',
  '-DGETTEXT_PACKAGE="stirry"', '-DG_LOG_DOMAIN="stirry"',
  '-DSTIRRY_VERSION="@0@"'.format(meson.project_version()),
  language: 'c')

subdir('solver')
subdir('ui')
subdir('plug-in')
subdir('tests')
