dummy = on_dummy + {'suite': on_dummy['suite'] + 'sdl3'}
served = with_server + {'suite': with_server['suite'] + 'sdl3'}

test('sdl3-events', executable('events_test', 'events_test.c', dependencies: sdl3_kit_dep), kwargs: dummy)
test('sdl3-main-callbacks',
  executable('main_callbacks_test', 'main_callbacks_test.c', 'app.c', dependencies: sdl3_kit_dep),
  kwargs: dummy,
)

real_window_test = executable('real_window_test', 'real_window_test.c', 'app.c',
  dependencies: sdl3_kit_dep,
  export_dynamic: true,
)
test('sdl3-only-on-x11', on_x11_display, args: ['--managed', real_window_test], kwargs: served)
test('sdl3-only-on-wayland', on_vsync_display, args: real_window_test, kwargs: served)

# The installed copy of the demo runs on X11.
test('sdl3-demo', on_vsync_display,
  args: [files('demo.sh'), get_variable('floop_callbacks', disabler())],
  kwargs: served,
)

if sdl2_dep.found() and not meson.is_cross_build() and find_program('cmake', required: tests_option).found()
  test('sdl3-installed', find_program('installed.sh'),
    args: sdl3_dep.get_variable(pkgconfig: 'pcfiledir', default_value: '.'),
    suite: ['install', 'sdl3'],
    protocol: 'tap',
    timeout: 900,
    priority: 1,
  )
endif
