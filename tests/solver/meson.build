solver_tests = [
  'gestures',
  'grid',
  'network',
  'obstacles',
  'presets',
  'settings',
]

programs = {}
foreach name : solver_tests
  programs += {name: executable('test-' + name, name + '.c', dependencies: solver)}
  test(name, programs[name], protocol: 'tap', suite: 'solver', timeout: 300)
endforeach

fluid_tank = files('fluid-tank.c')
foreach name : ['fluid', 'fluid-theory']
  programs += {name: executable('test-' + name, name + '.c', fluid_tank, dependencies: solver)}
  test(name, programs[name], protocol: 'tap', suite: 'solver', timeout: 300)
endforeach

canvas = static_library('canvas', 'canvas.c', 'vat.c', dependencies: solver)
foreach name : ['dyes', 'forces', 'liquify', 'resample', 'simulation']
  programs += {name: executable('test-' + name, name + '.c', link_with: canvas, dependencies: solver)}
  test(name, programs[name], protocol: 'tap', suite: 'solver', timeout: 300)
endforeach

scenery = static_library('scenery', 'scenery.c', dependencies: solver)
foreach name : ['animation', 'painting', 'seeing']
  programs += {name: executable('test-' + name, name + '.c', link_with: [canvas, scenery],
    dependencies: solver)}
  test(name, programs[name],
    env: {'G_TEST_SRCDIR': meson.current_source_dir()},
    protocol: 'tap', suite: 'solver', timeout: 300)
endforeach

# The cases that take each kernel through several threads. All the others take ThreadSanitizer long.
if get_option('b_sanitize') == 'thread'
  foreach name, case : {
    'animation': 'any-job-makes-the-same-frames',
    'dyes': 'live-and-replay-have-the-same-bytes-on-any-machine',
    'fluid': 'same-bits-on-any-threads-and-vectors',
    'painting': 'same-bytes-on-any-threads-and-vector-level',
    'resample': 'threads-levels-and-tiles-change-nothing',
    'simulation': 'early-folds-change-nothing',
  }
    test(name + '-threads', programs[name], args: ['-p', f'/@name@/@case@'],
      protocol: 'tap', suite: 'threads', timeout: 300)
  endforeach
endif
