python = find_program('python3')
launch = files('launch.py')

test('procedures', python, args: [launch, plug_in, files('procedures.py')],
  protocol: 'tap', suite: 'gimp', timeout: 700)
test('dialogs', python, args: [launch, plug_in, files('dialogs.py'), '--screen', '1366x768'],
  protocol: 'tap', suite: 'gimp', timeout: 700)
