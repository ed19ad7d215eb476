any_runner = files('case.c', 'main.c', 'run.c', '../support/growing_text.c',
  platform == 'web' ? 'no_io_ops.c' : 'io_ops.c',
)
runner = any_runner + files('event_ops.c', 'promise_ops.c', 'task_ops.c')
runner_deps = [frameloop_dep, jansson_dep, in_node_dep,
  declare_dependency(link_args: platform == 'web' ? '-sNODERAWFS' : []),
]
conformance = executable('floop-conformance', runner, 'world_virtual.c',
  dependencies: runner_deps,
)
conformance_on_fake = executable('floop-conformance-on-fake', runner, 'world_fake.c',
  dependencies: [fake_core_dep, jansson_dep],
)

case_files = []
foreach subject : ['await', 'events', 'frames', 'idle', 'mixed', 'phases', 'priority', 'promises',
                   'tasks', 'timers', 'yield']
  case_files += files('cases' / subject + '.jsonl')
endforeach
if platform == 'web'
  # A case that is skipped would count as failed.
  case_files = custom_target(input: case_files, output: 'without-sockets.jsonl', capture: true,
    command: ['grep', '-hv', '"op": *"close"', '@INPUT@'],
  )
endif

foreach way, options : {'run': [], 'dispatch': ['--dispatch'], 'dispatch-0': ['--dispatch=0']}
  foreach world, program : {'': conformance, '-on-fake': conformance_on_fake}
    test('conformance-' + way + world, program,
      args: [options, case_files],
      timeout: 120,
      suite: 'conformance',
    )
  endforeach
endforeach

# The same cases through the C++ header. In C++20 the async functions are coroutines.
cpp_standards = platform == 'web' ? ['17'] : ['17', '20'] # Debian's Emscripten has no <coroutine>.
foreach standard : have_cpp ? cpp_standards : []
  test('conformance-c++' + standard,
    executable('floop-conformance-cpp' + standard, any_runner, 'cpp_ops.cpp', 'world_virtual.c',
      dependencies: runner_deps,
      override_options: ['cpp_std=c++' + standard] + (standard == '17' ? ['optimization=0'] : []),
    ),
    args: case_files,
    timeout: 120,
    suite: 'conformance',
  )
endforeach

if platform == 'web' # There a program cannot start another.
  subdir_done()
endif
test('conformance-cli',
  executable('test-conformance-cli', 'cli.c',
    c_args: '-DRUNNER="@0@"'.format(conformance.full_path().replace('\\', '/')),
    dependencies: test_support_dep,
  ),
  depends: conformance,
  timeout: 120,
  suite: 'conformance',
)
