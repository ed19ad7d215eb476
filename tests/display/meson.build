on_x11_display = find_program('on-x11-display')
on_vsync_display = find_program('on-vsync-display')
on_wine_display = find_program('on-wine-display')

sdl_kit_sources = files('sdl_kit.c', 'real_window.c')
sdl_kit_includes = include_directories('.')

# The window tests are built from the same sources for each SDL that is found.
foreach sdl : ['sdl2', 'sdl3']
  add_on = get_variable('frameloop_@0@_dep'.format(sdl))
  kit_args = [platform == 'posix' ? '-DPOLLS_FOR_INPUT' : [], sdl == 'sdl3' ? '-DFOR_SDL3' : []]
  set_variable(sdl + '_kit_dep', declare_dependency(
    link_with: static_library(sdl + '-kit', sdl_kit_sources, sdl / 'either_sdl.c',
      c_args: kit_args,
      dependencies: [test_support_dep, add_on],
      build_by_default: false,
    ),
    compile_args: kit_args,
    include_directories: sdl_kit_includes,
    dependencies: [test_support_dep, add_on, threads_dep],
  ))
endforeach

on_dummy = {
  'env': {'SDL_VIDEODRIVER': 'dummy', 'SDL_RENDER_DRIVER': 'software', 'SDL_FRAMEBUFFER_ACCELERATION': '0'},
  'suite': ['display'],
  'timeout': 120,
}

# Mesa and Xlib keep memory until exit. The tests above look for leaks of ours.
with_server = {
  'env': {'LSAN_OPTIONS': 'detect_leaks=0', 'PLATFORM': platform},
  'suite': ['display', 'no-valgrind'],
  'timeout': 180,
}

if platform == 'linux'
  xcb_dep = dependency('xcb', required: sdl2_dep.found() or sdl3_dep.found() ? tests_option : false, kwargs: optional)
endif

foreach sdl : ['sdl2', 'sdl3']
  kit = get_variable(sdl + '_kit_dep')
  served = with_server + {'suite': with_server['suite'] + sdl}

  foreach name : ['attach', 'listeners', 'overload', 'waking']
    # Valgrind wrongly faults the loader when conda-forge's SDL3 opens a library for joysticks.
    more_suites = sdl == 'sdl3' and name == 'waking' ? ['no-valgrind'] : []
    test(f'@sdl@-@name@', executable(f'@sdl@_@name@_test', name + '_test.c', dependencies: kit),
      kwargs: on_dummy + {'suite': on_dummy['suite'] + sdl + more_suites},
    )
  endforeach
  if have_cpp
    test(sdl + '-cpp',
      executable(sdl + '_cpp_test', 'cpp_test.cpp', dependencies: kit, override_options: 'optimization=0'),
      kwargs: on_dummy + {'suite': on_dummy['suite'] + sdl},
    )
  endif
  if platform == 'windows'
    continue
  endif

  window_test = executable(sdl + '_window_test', 'window_test.c',
    platform == 'linux' ? 'vsync_events_test.c' : 'portable/polling_test.c',
    dependencies: kit,
  )
  x11_test = executable(sdl + '_x11_test', 'x11_test.c', dependencies: kit)
  test(sdl + '-window-on-x11', on_x11_display, args: ['--managed', window_test], kwargs: served)
  test(sdl + '-window-on-wayland', on_vsync_display, args: window_test, kwargs: served)
  test(sdl + '-x11', on_x11_display, args: ['--managed', x11_test], kwargs: served)

  # The portable platform knows nothing of a display server's connection or its vsync events.
  if platform != 'linux'
    continue
  endif
  deferred_input_test = executable(sdl + '_deferred_input_test', 'deferred_input_test.c',
    dependencies: [kit, xcb_dep.partial_dependency(compile_args: true)],
  )
  present_clock_test = executable(sdl + '_present_clock_test', 'present_clock_test.c',
    dependencies: [kit, xcb_dep.partial_dependency(compile_args: true)],
    export_dynamic: true,
  )
  wayland_test = executable(sdl + '_wayland_test', 'wayland_test.c', dependencies: kit)
  test(sdl + '-deferred-input', on_x11_display, args: ['--managed', deferred_input_test], kwargs: served)
  test(sdl + '-present-clock', on_x11_display, args: ['--hz', '144', present_clock_test], kwargs: served)
  test(sdl + '-wayland', on_vsync_display, args: wayland_test, is_parallel: false, kwargs: served)
endforeach

if platform == 'windows'
  subdir('windows')
  subdir_done()
endif

if sdl3_dep.found()
  subdir('sdl3')
endif

# On Windows a program cannot take the place of a DLL's functions, as this mock does.
test('sdl2-compat', executable('compat_test', 'compat_test.c', dependencies: sdl2_kit_dep), kwargs: on_dummy)

if platform == 'linux'
  test('sdl-stamps',
    executable('stamps_test', 'stamps_test.c', '../../webapi/sdl/linux/stamps.c',
      include_directories: include_directories('../..'),
      dependencies: test_support_dep,
    ),
    suite: 'display',
  )
endif

demos_test = [
  files('demos_test.py'),
  get_variable('floop_compare', disabler()),
  get_variable('floop_square', disabler()),
]
test('demos-with-no-display', find_program('env'),
  args: ['-u', 'DISPLAY', '-u', 'WAYLAND_DISPLAY', '-u', 'XDG_RUNTIME_DIR', 'SDL_VIDEODRIVER=x11', demos_test, 'Headless'],
  kwargs: with_server,
)
test('demos-on-x11', on_x11_display, args: ['--managed', demos_test, 'X11'], kwargs: with_server)
test('demos-on-wayland', on_vsync_display, args: [demos_test, 'Vsync'], is_parallel: false, kwargs: with_server)
