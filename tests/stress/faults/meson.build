# The wrappers go by the names of 64-bit glibc, and stand for the calls of the Linux platform. The
# linker cannot step in between files that are optimised together.
if (platform != 'linux' or cc.get_define('__GLIBC__', prefix: '#include <features.h>') == ''
    or cc.sizeof('long') != 8 or not can_spawn or get_option('b_lto'))
  subdir_done()
endif

call_wrappers = files('byte_calls.c', 'file_calls.c', 'other_calls.c')
door_wrappers = custom_target(
  input: call_wrappers,
  output: ['door.c', 'wrap-arguments'],
  command: [find_program('wrap.py'), meson.project_source_root() / 'scheduler/platform', '@OUTPUT@', '@INPUT@'],
  # The core's objects change whenever the door does.
  depends: counted_core,
)
faulty_core = shared_library('faulty-core', 'faults.c', call_wrappers, door_wrappers[0],
  objects: counted_core.extract_all_objects(recursive: false),
  link_whole: heap,
  link_args: [wrap_args, '-Wl,@' + door_wrappers[1].full_path()],
  link_depends: door_wrappers[1],
  dependencies: [libuv_dep, threads_dep, platform_deps],
  kwargs: counted_library,
)

test('system-faults',
  executable('test-system-faults', 'test_system_faults.c', 'tour_files.c', 'tour_system.c',
    c_args: '-DSANITIZED=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1),
    include_directories: '..',
    link_with: [tours, faulty_core],
    dependencies: [test_kit_dep, threads_dep, platform_deps],
  ),
  # It plays thousands of loops, and valgrind only imitates the limit on descriptors.
  suite: ['stress', 'no-valgrind'], timeout: 600,
)
