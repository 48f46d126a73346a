test('marks', executable('test-marks', 'marks.c', dependencies: live_canvas),
  protocol: 'tap', suite: 'ui')
test('worker', executable('test-worker', 'worker.c', link_with: scenery, dependencies: live_canvas),
  protocol: 'tap', suite: 'ui', timeout: 300)
