# Each test runs with each kind of host that the system has.
hosts = {}
foreach way : ['callback'] + (platform == 'windows' ? [] : ['descriptor'])
  hosts += {way: static_library('host-by-' + way, 'host.c', 'by_@0@.c'.format(way), dependencies: test_support_dep)}
endforeach

embed_tests = {
  'waking': [],
  'dispatch': [],
  'brackets': [],
  'frame_clock': [],
  'own_loop': [],
  'uv_handles': [libuv_dep],
  'wake_callback': [],
  'glib': [frameloop_glib_dep],
}
foreach name, extra_deps : embed_tests
  foreach way, host : hosts
    if name in ['glib', 'own_loop', 'wake_callback'] and way == 'callback' and hosts.has_key('descriptor')
      continue # It uses neither, so once is enough.
    endif
    full_name = 'embed-@0@-by-@1@'.format(name, way)
    program = executable('test-' + full_name, name + '.c',
      dependencies: [test_support_dep, threads_dep, extra_deps],
      link_with: host,
    )
    test(full_name, program, suite: ['embed'] + (way == 'callback' or name == 'wake_callback' ? ['threads'] : []))
  endforeach
endforeach

if platform == 'windows'
  # Its keys come from xdotool, so it runs only under Wine.
  if meson.is_cross_build()
    test('demo-win32', on_wine_display,
      args: [files('win32-demo'), get_variable('floop_win32', disabler())],
      env: {'WINEPATH': meson.project_build_root()},
      suite: 'embed',
      timeout: 180,
    )
  endif
  subdir_done()
endif

foreach name : ['poll', 'guest']
  test('demo-' + name, find_program('host-demos'),
    args: [name, get_variable('floop_' + name, disabler())],
    suite: ['embed', 'no-valgrind'],
  )
endforeach

test('demo-gtk', find_program('../display/on-x11-display'),
  args: [files('gtk-demo'), get_variable('floop_gtk', disabler())],
  suite: ['embed', 'no-valgrind'],
  timeout: 120,
)
foreach name : ['qt', 'glfw']
  test('demo-' + name, find_program('../display/on-x11-display'),
    args: ['--managed', files(name + '-demo'), get_variable('floop_' + name, disabler())],
    suite: ['embed', 'no-valgrind'],
    timeout: 120,
  )
endforeach
