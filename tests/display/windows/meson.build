# Keys and clicks come from xdotool, so these run only under Wine.
if not meson.is_cross_build()
  subdir_done()
endif

window_tests = {
  'window-on-windows': executable('window_test', '../window_test.c', 'messages_test.c', dependencies: sdl2_kit_dep),
  'modal-loops': executable('modal_test', 'modal_test.c', dependencies: sdl2_kit_dep),
  # Wine has no compositor, so this builds the add-on with a stand-in for one.
  'compositor': executable('compositor_test', 'compositor_test.c', '../vsync_events_test.c',
    sdl_kit_sources, '../sdl2/either_sdl.c', get_variable('sdl_sources_but_compositor', []),
    include_directories: [sdl_kit_includes, private_includes, include_directories('../../../webapi/sdl/include')],
    dependencies: [test_support_dep, sdl2_dep],
  ),
}
foreach name, program : window_tests
  test(name, on_wine_display, args: program,
    kwargs: with_server + {'env': {'WINEPATH': meson.project_build_root()}},
  )
endforeach
