solver_sources += files('mips.c', 'obstacles.c', 'picture.c')
