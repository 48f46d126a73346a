solver_sources += files(
  'bath.c', 'chain.c', 'filter.c', 'freedom.c', 'freeze.c', 'gestures.c', 'gestures-parse.c',
  'history.c', 'inking.c', 'liquify.c', 'map.c', 'motion.c', 'origins.c', 'resample.c', 'simulation.c',
  'state.c', 'steps.c', 'summary.c', 'tracer.c')
solver_sources += files('current.c', 'playback.c')
