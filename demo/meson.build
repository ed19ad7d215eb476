subdir('common')
subdir('square')
subdir('compare')
if platform == 'web'
  subdir('web')
  subdir_done()
endif
subdir('tutorial')
subdir('porting')
subdir('callbacks')
subdir('order')
subdir('loader')
subdir('game')
subdir('hosts')
subdir('rerun')
if platform != 'windows'
  subdir('gtk')
endif
