# Any compiler replays a reader's corpus as a test. Clang can also search for more: ./dev fuzz.
foreach name : ['gestures', 'presets', 'recipes']
  test(name + '-corpus', executable('replay-' + name, name + '.c', 'replay.c', dependencies: host),
    args: meson.current_source_dir() / name, protocol: 'tap', suite: 'fuzz', timeout: 300)
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    executable('fuzz-' + name, name + '.c', dependencies: host, link_args: '-fsanitize=fuzzer')
  endif
endforeach
