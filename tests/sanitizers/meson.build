# Declared in every build, so that the linter knows how to compile it.
wrappers = static_library('visible-locks', 'visible-locks.c', dependencies: dependency('glib-2.0'),
  build_by_default: false)
visible_locks = []
if get_option('b_sanitize') == 'thread'
  wraps = []
  foreach name : ['async_queue_pop', 'async_queue_push', 'atomic_rc_box_release_full', 'cond_wait',
      'cond_wait_until', 'free', 'mutex_lock', 'mutex_unlock', 'once_init_enter',
      'once_init_leave']
    wraps += '-Wl,--wrap=g_' + name
  endforeach
  visible_locks = declare_dependency(link_args: wraps, link_with: wrappers)
endif
