io_kit = static_library('io-kit', 'kit.c', dependencies: test_support_dep, build_by_default: false)

foreach name : [
  'file_info', 'lookup', 'os_signal', 'read_file', 'tcp_flow', 'tcp_server', 'tcp_socket', 'udp',
  'unnamed', 'watch_file', 'work', 'write_file',
]
  test(name,
    executable('test-' + name, name + '.c',
      link_with: io_kit,
      dependencies: [test_support_dep, threads_dep],
    ),
    suite: name in ['lookup', 'read_file', 'work', 'write_file'] ? ['io', 'threads'] : 'io',
    timeout: 120,
  )
endforeach
