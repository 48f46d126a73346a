paintings = executable('paintings', 'paintings.c', link_with: canvas, dependencies: solver,
  build_by_default: false)
alias_target('cross-paintings', paintings)

if not meson.is_cross_build() and host_machine.system() == 'linux' and host_machine.cpu_family() == 'x86_64'
  foreach system : ['windows', 'aarch64']
    test(system, find_program('cross.sh'), args: [system, paintings, command],
      protocol: 'tap', suite: 'slow', timeout: 7200, is_parallel: false)
  endforeach
endif
