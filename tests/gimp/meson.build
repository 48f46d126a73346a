python = find_program('python3')
launch = files('launch.py')

test('procedures', python, args: [launch, plug_in, files('procedures.py')],
  protocol: 'tap', suite: 'gimp', timeout: 700)
# Only ./dev test --all repeats the suite `long` under the sanitizers.
test('dialogs', python, args: [launch, plug_in, files('dialogs.py'), '--screen', '1366x768'],
  env: {'STIRRY_COMMAND': command.full_path()}, depends: command,
  protocol: 'tap', suite: ['gimp', 'long'], timeout: 700)
test('mishaps', python, args: [launch, plug_in, files('mishaps.py'), '--screen', '1366x768'],
  protocol: 'tap', suite: ['gimp', 'long'], timeout: 700)
test('displays', python,
  args: [launch, plug_in, files('displays.py'), '--screen', '2732x1536', '--locale', 'de_DE'],
  env: {'GDK_SCALE': '2'}, protocol: 'tap', suite: ['gimp', 'long'], timeout: 700)
huge = files('huge.py')
test('huge', python, args: [launch, plug_in, huge], protocol: 'tap', suite: 'slow', timeout: 1900)

# The others run without the operation, as a user may.
all_hosts = environment({'STIRRY_COMMAND': command.full_path()})
all_hosts.set('GEGL_PATH', import('fs').parent(operation.full_path()),
  dependency('gegl-0.4').get_variable('pluginsdir'))
if get_option('b_sanitize').contains('address') # it must be loaded before the operation is
  all_hosts.set('STIRRY_PRELOAD',
    run_command(cc.cmd_array(), '-print-file-name=libasan.so', check: true).stdout().strip())
endif
test('cases', python, args: [launch, plug_in, files('cases.py'), '--with', 'file-png'],
  env: all_hosts, depends: [command, operation],
  protocol: 'tap', suite: ['gimp', 'long'], timeout: 700)
test('hosts', python,
  args: [launch, plug_in, files('hosts.py'), '--with', 'file-png', 'file-gif-export', 'file-webp'],
  env: all_hosts, depends: [command, operation], protocol: 'tap', suite: 'gimp', timeout: 700)
