floop_square = executable('floop-square', 'square.c',
  c_args: '-Wno-unused-parameter',
  dependencies: frameloop_sdl2_dep,
)
