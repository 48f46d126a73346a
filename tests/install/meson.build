foreach name : ['examples', 'home', 'validators', 'new-system']
  test(name, find_program(name + '.sh'),
    protocol: 'tap', suite: 'slow', timeout: 7200, is_parallel: false)
endforeach
