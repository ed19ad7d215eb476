sdl_sources = files(
  'attachment.c', 'display.c', 'input.c', 'library.c', 'lifetime.c', 'listeners.c', 'motion.c',
  'next_event.c', 'overload.c', 'polling.c', 'present.c', 'pump.c', 'pushed_events.c', 'renderer.c',
  'vsyncs.c',
)
# Each of these folders implements event_queue.h and the headers in compat/.
sdl2_sources = files(
  'sdl2/event_queue.c', 'sdl2/events.c', 'sdl2/runtime.c', 'sdl2/sdl3_beneath.c', 'sdl2/video.c',
)
sdl3_sources = files(
  'sdl3/event_queue.c', 'sdl3/event_text.c', 'sdl3/events.c', 'sdl3/inbox.c',
  'sdl3/main_callbacks.c', 'sdl3/runtime.c', 'sdl3/turns.c', 'sdl3/video.c',
)
sdl_system_deps = [threads_dep]

# Each system's folders implement connection.h, owner_lock.h and wake.h.
if platform == 'windows'
  sdl_sources += files(
    'windows/compositor_vsync.c', 'windows/connection.c', 'windows/ctrl_c.c',
    'windows/modal_pump.c', 'windows/owner_lock.c', 'windows/reminder.c', 'windows/wake.c',
  )
  # A test builds the add-on with a stand-in for this file.
  sdl_sources_but_compositor = sdl_sources + sdl2_sources
  sdl_sources += files('windows/compositor.c')
  sdl_system_deps += cc.find_library('dwmapi')
elif platform == 'web'
  sdl_sources += files('web/connection.c', 'web/one_thread.c', 'portable/no_vsync.c')
else
  sdl_sources += files('posix/owner_lock.c', 'posix/wake.c')
endif
if platform == 'linux'
  sdl_sources += files(
    'linux/arrivals.c', 'linux/connection.c', 'linux/held_focus.c', 'linux/stamps.c',
    'linux/wayland.c', 'linux/wayland_vsync.c', 'linux/x11_vsync.c',
  )
elif platform == 'posix'
  sdl_sources += files('portable/connection.c', 'portable/no_vsync.c')
endif

if sdl2_dep.found()
  libraries += {
    'name': 'frameloop-sdl2',
    'description': 'SDL2 windows, input and vsync for frameloop',
    'folders': ['webapi/sdl'],
    'sources': sdl_sources + sdl2_sources,
    'public': [sdl2_dep],
    'private': sdl_system_deps,
  }
endif
if sdl3_dep.found()
  libraries += {
    'name': 'frameloop-sdl3',
    'description': 'SDL3 windows, input and vsync for frameloop',
    'folders': ['webapi/sdl', 'webapi/sdl/sdl3'],
    'sources': sdl_sources + sdl3_sources,
    'public': [sdl3_dep],
    'private': sdl_system_deps + declare_dependency(compile_args: '-DFOR_SDL3'),
  }
endif
