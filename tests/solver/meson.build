solver_tests = [
  'gestures',
  'grid',
  'obstacles',
  'presets',
  'settings',
]

foreach name : solver_tests
  test(name, executable('test-' + name, name + '.c', dependencies: solver),
    protocol: 'tap', suite: 'solver', timeout: 300)
endforeach

fluid_tank = files('fluid-tank.c')
foreach name : ['fluid', 'fluid-theory']
  test(name, executable('test-' + name, name + '.c', fluid_tank, dependencies: solver),
    protocol: 'tap', suite: 'solver', timeout: 300)
endforeach

canvas = static_library('canvas', 'canvas.c', 'vat.c', dependencies: solver)
foreach name : ['dyes', 'forces', 'liquify', 'resample', 'simulation']
  test(name, executable('test-' + name, name + '.c', link_with: canvas, dependencies: solver),
    protocol: 'tap', suite: 'solver', timeout: 300)
endforeach

scenery = static_library('scenery', 'scenery.c', dependencies: solver)
foreach name : ['animation', 'painting', 'seeing']
  test(name, executable('test-' + name, name + '.c', link_with: [canvas, scenery], dependencies: solver),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()},
    protocol: 'tap', suite: 'solver', timeout: 300)
endforeach
