solver_sources += files('error.c', 'grid.c', 'job.c')
