solver_sources += files('network.c', 'people.c')

foreach name, model : {'face': 'face_detection_full_range', 'figure': 'selfie_segmentation'}
  solver_sources += custom_target(input: model + '.tflite', output: name + '-network.c',
    command: [find_program('tabulate.py'), '@INPUT@', '@OUTPUT@', 'stirry_' + name + '_network'])
endforeach
