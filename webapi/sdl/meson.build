sdl_sources = files(
  'attachment.c', 'input.c', 'lifetime.c', 'listeners.c', 'next_event.c', 'polling.c', 'present.c',
  'pushed_events.c', 'renderer.c',
)
# Each system's folder implements connection.h, owner_lock.h and wake.h.
sdl_sources += files('linux/connection.c', 'linux/owner_lock.c', 'linux/wake.c')

libraries += {
  'name': 'frameloop-sdl2',
  'description': 'SDL2 windows, input and vsync for frameloop',
  'folders': ['webapi/sdl'],
  'sources': sdl_sources,
  'public': [sdl2_dep],
  'private': [threads_dep],
}
