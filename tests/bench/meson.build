benchmark('fluid', executable('bench-fluid', 'fluid.c', fluid_tank, dependencies: solver))

bench_warp = executable('bench-warp', 'warp.c', link_with: canvas, dependencies: host_needs)
benchmark('warp', bench_warp, timeout: 600)
benchmark('sitting', bench_warp, args: 'sitting', timeout: 1200)
