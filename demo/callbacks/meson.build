floop_callbacks = executable('floop-callbacks', 'callbacks.c',
  dependencies: frameloop_sdl3_dep,
)
