benchmark('fluid', executable('bench-fluid', 'fluid.c', fluid_tank, dependencies: solver))

bench_warp = executable('bench-warp', 'warp.c', link_with: canvas, dependencies: host_needs)
benchmark('warp', bench_warp, timeout: 600)
benchmark('sitting', bench_warp, args: 'sitting', timeout: 1200)

# Not run as TAP, whose notes Meson would hide.
# Stirry turns babl's tables off to start sooner, so the baseline gets the same.
benchmark('calls', python, args: [launch, plug_in, files('calls.py')], env: {'BABL_LUT': '0'},
  timeout: 700)

xvfb_run = find_program('xvfb-run', required: false, disabler: true)
benchmark('canvas', xvfb_run,
  args: ['--auto-servernum', '--server-args=-screen 0 1400x900x24',
    executable('bench-canvas', 'canvas.c', dependencies: live_canvas), files('../../docs/sample.jpg')],
  env: {'NO_AT_BRIDGE': '1', 'GDK_BACKEND': 'x11', 'MALLOC_PERTURB_': '0'}, timeout: 120)

benchmark('hosts', python, args: [launch, plug_in, files('hosts.py')], env: all_hosts,
  depends: [command, operation], timeout: 700)
