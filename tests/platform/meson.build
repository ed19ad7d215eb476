# The fake platform borrows from a POSIX system. It would show nothing new on another.
fake_core = disabler()
fake_core_dep = disabler()
if platform in ['windows', 'web']
  subdir_done()
endif

# The core on the fake platform. It is compiled and linked with no libuv.
fake_core = static_library('fake-core-objects',
  scheduler_sources, webapi_sources, watch_sources, without_libuv, threadless_sources,
  'descriptor_watch.c', 'lacking.c', 'overtaking.c', 'page.c', 'poller.c', 'socket.c',
  'system_clock.c',
  include_directories: [include_directories('no_libuv'), public_includes, private_includes],
  implicit_include_directories: false,
  c_args: '-U_FORTIFY_SOURCE', # It would rename functions that the model test wraps.
  gnu_symbol_visibility: 'hidden',
  pic: true,
  build_by_default: false,
)
fake_core_dep = declare_dependency(
  link_with: shared_library('fake-core', link_whole: fake_core, build_by_default: false),
  include_directories: [public_includes, private_includes],
)

foreach name : ['fast_path', 'lacking', 'split_events', 'system_frames']
  test('platform-' + name.replace('_', '-'),
    executable('test-' + name.replace('_', '-'), 'test_@0@.c'.format(name),
      dependencies: [test_kit_dep, fake_core_dep],
    ),
    suite: 'platform', timeout: 120,
  )
endforeach
