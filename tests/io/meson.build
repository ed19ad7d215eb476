io_kit = static_library('io-kit', 'kit.c', dependencies: test_support_dep, build_by_default: false)
file_tests = ['file_entries', 'file_info', 'file_paths', 'read_file', 'unnamed', 'write_file']
if platform == 'windows'
  file_tests += ['file_windows', 'unlike_wine']
else
  # Windows has no limit on handles that a process could reach, no /dev/fd and no ptys.
  file_tests += ['file_crowd', 'file_stdio'] + (can_mount ? ['file_mounts'] : [])
endif

signals = platform == 'windows' ? 'console_events' : 'os_signal'
foreach name : ['lookup', signals, 'tcp_flow', 'tcp_server', 'tcp_socket', 'udp', 'work'] + file_tests
  test(name,
    executable('test-' + name, name + '.c', name == 'lookup' ? 'name_server.c' : [],
      link_with: io_kit,
      dependencies: [test_support_dep, threads_dep],
    ),
    suite: name in ['file_crowd', 'lookup', 'read_file', 'work', 'write_file'] ? ['io', 'threads'] : 'io',
    timeout: 120,
  )
endforeach

# The children of `exit` leave their loops and threads behind on purpose, which looks like a leak.
foreach name, suites : {'pool': [], 'exit': ['no-valgrind']}
  test('io-' + name,
    executable('test-io-' + name, name + '.c', 'name_server.c', 'stalls.c',
      c_args: '-DSANITIZED=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1),
      link_with: io_kit,
      dependencies: [test_support_dep, threads_dep, cc.find_library('dl', required: false),
                     libuv_dep],
    ),
    env: name == 'exit' ? {'ASAN_OPTIONS': 'detect_leaks=0'} : {},
    suite: ['io', 'threads'] + suites, timeout: 300,
  )
endforeach
