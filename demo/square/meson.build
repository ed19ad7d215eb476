floop_square = executable('floop-square', 'square.c',
  dependencies: [frameloop_sdl2_dep, program_dep],
)
