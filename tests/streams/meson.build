stream_tool = executable('stream-tool', 'tool.c',
  link_args: platform == 'windows' ? '-municode' : [],
)
# Wine shows the build machine's files on a drive of their own.
drive = platform == 'windows' and build_machine.system() != 'windows' ? 'Z:' : ''
tool_path = '-DTOOL_PATH="@0@"'.format(drive + stream_tool.full_path().replace('\\', '/'))
stream_kit = static_library('stream-kit',
  platform == 'windows' ? 'descriptors_windows.c' : 'descriptors_posix.c',
  c_args: tool_path,
  include_directories: include_directories('../io'),
  dependencies: test_support_dep,
  build_by_default: false,
)

foreach name : [
  'add_on', 'command', 'crowd', 'file', 'ipc', 'last_words', 'lines', 'pipes', 'shared', 'spawn',
  'standard',
] + (platform == 'windows' ? ['console', 'handles', 'named_pipes', 'programs'] : [])
  test('stream-' + name,
    executable('test-' + name, name + '.c',
      c_args: tool_path,
      include_directories: include_directories('../io'),
      link_with: [stream_kit, io_kit],
      dependencies: [test_support_dep, threads_dep],
    ),
    depends: stream_tool,
    suite: name in ['command', 'file', 'shared', 'spawn'] ? ['io', 'threads'] : 'io',
    timeout: 120,
  )
endforeach
