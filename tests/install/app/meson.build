project('app', 'c')
executable('app', 'main.c', dependencies: dependency('frameloop', version: '>= 1.0'))
