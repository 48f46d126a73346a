subdir('solver')
subdir('bench')
