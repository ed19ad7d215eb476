# The driver runs every benchmark() below this folder. Name one 'NAME/SUBJECT' when each subject
# needs a process of its own, and plain 'NAME' otherwise.
bench_json_dep = dependency('jansson', required: get_option('benchmarks'), disabler: true)
bench_dep = declare_dependency(
  link_with: static_library('bench', 'harness.c', dependencies: [bench_json_dep, math_dep]),
  include_directories: include_directories('.'),
  compile_args: '-Wno-unused-parameter',
  # Lets the driver's LD_LIBRARY_PATH put the installed libraries ahead of the build tree's.
  link_args: '-Wl,--enable-new-dtags',
  dependencies: math_dep,
)

test('benchmark report', find_program('test_report.py'), suite: 'bench')

subdir('speed')
subdir('display')
subdir('io')
subdir('stalls')
subdir('game')
