solver_sources += files(
  'bleed.c', 'coat.c', 'dyes.c', 'fixtures.c', 'flows.c', 'forces.c', 'islands.c', 'look.c',
  'marbling.c', 'oil.c', 'pieces.c', 'pour.c', 'stain.c')
