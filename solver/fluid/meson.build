solver_sources += files(
  'coarsen.c', 'confinement.c', 'fluid.c', 'multigrid.c', 'outside.c', 'plane.c', 'pressure.c',
  'schemes.c', 'spread.c', 'transport.c', 'viscosity.c', 'walls.c')
