# The core again, with every request for memory passing through heap.c.
wrap_args = []
renaming_args = []
heap_args = []
wrapped = ['malloc', 'calloc', 'realloc', 'free', 'strdup']
if platform == 'windows'
  # The linker would also wrap the calls of MinGW's runtime, which keeps its memory and aborts if
  # it gets none. So the compiler renames ours.
  foreach name : wrapped
    renaming_args += '-D@0@=__wrap_@0@'.format(name)
    heap_args += '-D__real_@0@=@0@'.format(name)
  endforeach
  wrapped = ['pages_map', 'pages_map_aligned', 'pages_unmap']
else
  wrapped += ['aligned_alloc', 'strndup', 'asprintf', 'vasprintf', 'realpath', 'mmap64', 'munmap', 'mprotect']
endif
foreach name : wrapped
  wrap_args += '-Wl,--wrap=' + name
endforeach
heap = static_library('heap', 'heap.c',
  include_directories: [public_includes, private_includes],
  c_args: ['-DFLOOP_BUILDING', '-U_FORTIFY_SOURCE', heap_args],
  gnu_symbol_visibility: 'hidden',
  pic: true,
  build_by_default: false,
)
counted_library = {
  'include_directories': [public_includes, private_includes],
  'implicit_include_directories': false,
  # Fortifying would rename some of the wrapped functions.
  'c_args': ['-DFLOOP_BUILDING', '-U_FORTIFY_SOURCE', renaming_args],
  'gnu_symbol_visibility': 'hidden',
  'build_by_default': false,
}
counted_core = shared_library('counted-core', core_sources, 'heap_libuv.c',
  link_whole: heap,
  link_args: wrap_args,
  dependencies: [libuv_dep, threads_dep, platform_deps],
  kwargs: counted_library,
)
counted_core_dep = declare_dependency(link_with: counted_core, dependencies: test_kit_dep)

counted_fake_core_dep = declare_dependency(
  link_with: shared_library('counted-fake-core',
    link_whole: [fake_core, heap],
    link_args: wrap_args,
    build_by_default: false,
  ),
  include_directories: [public_includes, private_includes],
  dependencies: math_dep,
)

subdir('model')

test('corners',
  executable('test-corners', 'test_corners.c', dependencies: test_support_dep),
  suite: 'stress',
)
foreach name : ['senders', 'pool', 'many-loops', 'wrong-thread'] + (platform == 'windows' ? [] : ['signal-storm'])
  test(name,
    executable('test-' + name, 'test_@0@.c'.format(name.underscorify()), 'crew.c',
      dependencies: [test_support_dep, threads_dep, libuv_dep.partial_dependency(includes: true, compile_args: true)],
    ),
    suite: ['stress', 'threads'], timeout: 300,
  )
endforeach

tours = static_library('tours', 'attempt.c', 'shortage.c', 'tour_core.c', 'tour_io.c', 'tour_streams.c',
  c_args: tool_path,
  dependencies: test_kit_dep,
  build_by_default: false,
)
test('no-memory',
  executable('test-no-memory', 'test_no_memory.c', link_with: tours, dependencies: counted_core_dep),
  depends: stream_tool,
  suite: 'stress', timeout: 300,
)
subdir('faults')
test('soak',
  executable('test-soak', 'test_soak.c', dependencies: counted_core_dep),
  suite: ['stress', 'no-valgrind'], timeout: 300,
)

# The rest need POSIX's caps on memory and its SIGSTOP, or the fake platform.
if platform == 'windows'
  subdir_done()
endif
subdir('add_ons')
test('limits',
  executable('test-limits', 'test_limits.c',
    c_args: '-DSANITIZED=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1),
    dependencies: counted_core_dep,
  ),
  suite: ['stress', 'no-valgrind'], timeout: 600,
)
test('stop-and-continue',
  executable('test-stop-and-continue', 'test_stop_and_continue.c', dependencies: test_support_dep),
  suite: 'stress', timeout: 120,
)
test('restarts',
  executable('test-restarts', 'test_restarts.c', dependencies: [test_kit_dep, fake_core_dep]),
  suite: 'stress', timeout: 300,
)
test('timelines',
  executable('test-timelines', 'test_timelines.c', dependencies: [test_kit_dep, fake_core_dep]),
  suite: 'stress', timeout: 300,
)

