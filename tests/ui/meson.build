test('marks', executable('test-marks', 'marks.c', dependencies: live_canvas),
  protocol: 'tap', suite: 'ui')
