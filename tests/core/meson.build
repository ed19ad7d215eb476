core_test_dep = declare_dependency(
  link_with: static_library('core-test-helpers', 'helpers.c', dependencies: test_support_dep),
  dependencies: [test_support_dep, threads_dep],
)

core_subjects = [
  'abort', 'arena', 'async', 'clock', 'combinators', 'destroy', 'display', 'errors', 'events',
  'extend', 'frames', 'idle', 'ids', 'index', 'inspect', 'limits', 'loop', 'microtasks', 'misuse',
  'ownership', 'promises', 'reports', 'results', 'scene', 'sender', 'tasks', 'timeline',
  'timeline_frames', 'timeline_lifetime', 'timers', 'trace', 'turn', 'uv', 'waits', 'watch',
  'wheel', 'yield',
]
core_subjects += [
  'bindings', 'held', 'large_abort', 'leftovers', 'restart', 'run_task', 'task_options',
  'task_signals', 'timeline_restart',
]
core_extra_deps = {
  'bindings': declare_dependency(
    compile_args: '-DPROJECT_VERSION="@0@"'.format(meson.project_version()),
  ),
  'misuse': libuv_dep,
  'arena': declare_dependency(
    sources: files('../../scheduler/base/arena.c') + pages_sources,
    include_directories: private_includes,
  ),
  'index': declare_dependency(
    sources: files('../../scheduler/base/index.c'),
    include_directories: private_includes,
  ),
  'trace': declare_dependency(sources: 'trace_reader.c', dependencies: jansson_dep),
  'uv': libuv_dep,
  'wheel': declare_dependency(
    sources: files('../../scheduler/records/slab.c',
                   '../../scheduler/records/wheel.c') + pages_sources,
    include_directories: private_includes,
  ),
}
core_uses_threads = ['abort', 'errors', 'leftovers', 'misuse', 'results', 'sender', 'uv']

# Emscripten is slow to link, so there the subjects that apply are one program.
if platform == 'web'
  sources = []
  deps = [core_test_dep]
  foreach subject : core_subjects
    if subject not in ['uv', 'watch']
      sources += subject + '.c'
      deps += core_extra_deps.get(subject, [])
    endif
  endforeach
  test('core',
    executable('test-core', sources, implicit_include_directories: false, dependencies: deps),
    timeout: 600, suite: 'core',
  )
  subdir_done()
endif

foreach subject : core_subjects
  test('core-' + subject,
    executable('test-' + subject, subject + '.c',
      implicit_include_directories: false,
      dependencies: [core_test_dep, core_extra_deps.get(subject, [])],
    ),
    timeout: 120,
    suite: subject in core_uses_threads ? ['core', 'threads'] : 'core',
  )
endforeach
