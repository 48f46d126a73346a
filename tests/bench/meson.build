sample = files('../../docs/sample.jpg')

benchmark('fluid', executable('bench-fluid', 'fluid.c', fluid_tank, dependencies: solver))

bench_warp = executable('bench-warp', 'warp.c', link_with: canvas, dependencies: host_needs)
benchmark('warp', bench_warp, timeout: 600)
benchmark('sitting', bench_warp, args: 'sitting', timeout: 1200)

# Not run as TAP, whose notes Meson would hide.
# Stirry turns babl's tables off to start sooner, so the baseline gets the same.
benchmark('calls', python, args: [launch, plug_in, files('calls.py')], env: {'BABL_LUT': '0'},
  timeout: 700)

xvfb_run = find_program('xvfb-run', required: false, disabler: true)
bench_canvas = executable('bench-canvas', 'canvas.c', dependencies: live_canvas)
foreach name, size : {'1280': ['1280', '800'], '1920': ['1920', '1080'],
    'dyes': ['1280', '800', 'diffusion', '0.3', 'heat', '0.3', 'oil', '0.3']}
  benchmark('canvas-' + name, xvfb_run,
    args: ['--auto-servernum', '--server-args=-screen 0 2000x1200x24', bench_canvas, sample, size],
    env: {'NO_AT_BRIDGE': '1', 'GDK_BACKEND': 'x11', 'MALLOC_PERTURB_': '0'}, timeout: 120)
endforeach

benchmark('dialog', python, args: [launch, plug_in, files('dialog.py'), '--screen', '1366x768'],
  env: {'MALLOC_PERTURB_': '0'}, timeout: 700)

# It counts the time spent in work that threads can share.
bench_engine = executable('bench-engine', 'engine.c', link_args: '-Wl,--wrap=stirry_run',
  dependencies: [solver, dependency('gdk-pixbuf-2.0', include_type: 'system')],
  build_by_default: host_machine.system() == 'linux')
benchmark('engine', bench_engine, args: sample, env: {'MALLOC_PERTURB_': '0'}, timeout: 1200)

benchmark('interfaces', python, args: [launch, plug_in, files('interfaces.py')], env: all_hosts,
  depends: [command, operation], timeout: 700)

benchmark('huge', python, args: [launch, plug_in, huge], env: {'STIRRY_TIMED': '1'},
  timeout: 1900)
benchmark('cancel', python, args: [launch, plug_in, files('cancel.py'), '--screen', '1920x1080'],
  timeout: 700)
