python = find_program('python3')
launch = files('launch.py')

test('procedures', python, args: [launch, plug_in, files('procedures.py')],
  protocol: 'tap', suite: 'gimp', timeout: 700)
test('dialogs', python, args: [launch, plug_in, files('dialogs.py'), '--screen', '1366x768'],
  env: {'STIRRY_COMMAND': command.full_path()}, depends: command,
  protocol: 'tap', suite: 'gimp', timeout: 700)

# The others run without the operation, as a user may.
all_hosts = environment({'STIRRY_COMMAND': command.full_path()})
all_hosts.set('GEGL_PATH', import('fs').parent(operation.full_path()),
  dependency('gegl-0.4').get_variable('pluginsdir'))
test('hosts', python,
  args: [launch, plug_in, files('hosts.py'), '--with', 'file-png', 'file-gif-export', 'file-webp'],
  env: all_hosts, depends: [command, operation], protocol: 'tap', suite: 'gimp', timeout: 700)
