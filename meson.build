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

# MinGW's GCC spills AVX vectors to a stack that it has not aligned for them.
if host_machine.system() == 'windows' and cc.get_id() == 'gcc'
  add_project_arguments('-Wa,-muse-unaligned-vector-move', language: 'c')
endif

# A cross build that finds no GIMP makes only the solver and its tests.
gimp = dependency('gimp-3.0', include_type: 'system', required: not meson.is_cross_build())

subdir('tests/sanitizers')
subdir('solver')
if gimp.found()
  subdir('ui')
  subdir('plug-in')
endif
subdir('tests')
