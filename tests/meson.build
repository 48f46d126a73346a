subdir('solver')
subdir('ui')
subdir('gimp')
subdir('bench')
