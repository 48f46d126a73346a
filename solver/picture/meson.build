solver_sources += files('obstacles.c', 'picture.c')
