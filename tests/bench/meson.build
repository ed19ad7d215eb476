subdir('speed')
subdir('display')
subdir('io')
subdir('game')
