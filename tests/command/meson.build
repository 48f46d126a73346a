test('command', python, args: [files('command.py'), command, settings_page],
  protocol: 'tap', suite: 'command', timeout: 700)
