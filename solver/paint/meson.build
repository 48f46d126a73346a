solver_sources += files(
  'brush.c', 'care.c', 'composition.c', 'copy.c', 'draft.c', 'drift.c', 'form.c', 'ground.c',
  'guide.c', 'layers.c', 'lights.c', 'mixer.c', 'openness.c', 'painting.c', 'patches.c', 'pigments.c',
  'relief.c', 'seeds.c', 'study.c', 'swirls.c', 'trace.c')
