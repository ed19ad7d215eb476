subdir('common')
subdir('square')
subdir('callbacks')
subdir('compare')
subdir('order')
subdir('loader')
subdir('game')
subdir('hosts')
subdir('rerun')
if platform != 'windows'
  subdir('gtk')
endif
