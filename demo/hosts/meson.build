if platform == 'windows'
  floop_win32 = executable('floop-win32', 'win32.c', dependencies: [frameloop_dep, math_dep])
else
  floop_poll = executable('floop-poll', 'poll.c',
    dependencies: [frameloop_dep, demo_flags_dep, math_dep],
  )
endif
floop_guest = executable('floop-guest', 'guest.c', dependencies: [frameloop_dep, demo_common_dep])

if platform == 'windows' or meson.is_cross_build()
  subdir_done()
endif

# Before 3.3.7, glfwPostEmptyEvent could be lost on X11.
glfw_dep = dependency('glfw3', version: '>= 3.3.7', required: demos_option, kwargs: optional)
gl_dep = dependency('gl', required: demos_option, kwargs: optional)
floop_glfw = executable('floop-glfw', 'glfw.c',
  dependencies: [frameloop_dep, demo_flags_dep, glfw_dep, gl_dep],
)

if have_cpp
  qt_dep = dependency('Qt6Widgets', method: 'pkg-config', required: demos_option, kwargs: optional)
  floop_qt = executable('floop-qt', 'qt.cpp',
    # Some builds of Qt refuse code that is not position-independent.
    cpp_args: '-fPIC',
    dependencies: [frameloop_dep, qt_dep],
  )
endif
