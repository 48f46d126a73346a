subdir('solver')
subdir('gimp')
subdir('bench')
