system_deps = platform == 'windows' ? [threads_dep, cc.find_library('ws2_32')] : []
# In Node 20, an old Emscripten's program must be one file.
in_node_dep = declare_dependency(
  dependencies: program_dep,
  link_args: platform == 'web' ? ['-sSINGLE_FILE'] : [],
)
test_support = static_library('test-support',
  'assertions.c', 'callbacks.c', 'fixture.c', 'growing_text.c', 'log.c', 'main.c', 'reports.c', 'temp.c',
  platform == 'windows' ? 'system_windows.c' : 'system_posix.c',
  include_directories: public_includes,
  dependencies: [cmocka_dep, math_dep],
  build_by_default: false,
)

# For a test that compiles the core's sources itself.
test_kit_dep = declare_dependency(
  compile_args: '-DIS_PORTABLE=@0@'.format(platform == 'posix' ? 1 : 0),
  link_with: test_support,
  include_directories: [include_directories('.'), public_includes],
  dependencies: [cmocka_dep, math_dep, system_deps, in_node_dep],
)
test_support_dep = declare_dependency(dependencies: [test_kit_dep, frameloop_dep])
