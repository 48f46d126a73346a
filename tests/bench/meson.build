benchmark('fluid', executable('bench-fluid', 'fluid.c', fluid_tank, dependencies: solver))
