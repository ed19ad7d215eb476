any_runner = files('case.c', 'io_ops.c', 'main.c', 'run.c', '../support/growing_text.c')
runner = any_runner + files('event_ops.c', 'promise_ops.c', 'task_ops.c')
conformance = executable('floop-conformance', runner, 'world_virtual.c',
  dependencies: [frameloop_dep, jansson_dep],
)
conformance_on_fake = executable('floop-conformance-on-fake', runner, 'world_fake.c',
  dependencies: [fake_core_dep, jansson_dep],
)

case_files = []
foreach subject : ['await', 'events', 'frames', 'idle', 'mixed', 'phases', 'priority', 'promises',
                   'tasks', 'timers', 'yield']
  case_files += files('cases' / subject + '.jsonl')
endforeach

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
foreach standard : have_cpp ? ['17', '20'] : []
  test('conformance-c++' + standard,
    executable('floop-conformance-cpp' + standard, any_runner, 'cpp_ops.cpp', 'world_virtual.c',
      dependencies: [frameloop_dep, jansson_dep],
      override_options: ['cpp_std=c++' + standard] + (standard == '17' ? ['optimization=0'] : []),
    ),
    args: case_files,
    timeout: 120,
    suite: 'conformance',
  )
endforeach

test('conformance-cli',
  executable('test-conformance-cli', 'cli.c',
    c_args: '-DRUNNER="@0@"'.format(conformance.full_path().replace('\\', '/')),
    dependencies: test_support_dep,
  ),
  depends: conformance,
  timeout: 120,
  suite: 'conformance',
)
