subdir('solver')
