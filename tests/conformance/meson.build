conformance = executable('floop-conformance',
  'case.c', 'event_ops.c', 'host.c', 'io_ops.c', 'main.c', 'promise_ops.c', 'run.c', 'task_ops.c',
  dependencies: [frameloop_dep, jansson_dep],
)

case_files = []
foreach subject : ['await', 'events', 'frames', 'idle', 'mixed', 'phases', 'priority', 'promises',
                   'tasks', 'timers', 'yield']
  case_files += files('cases' / subject + '.jsonl')
endforeach

foreach way, options : {'run': [], 'dispatch': ['--dispatch'], 'dispatch-0': ['--dispatch=0']}
  test('conformance-' + way, conformance,
    args: [options, case_files],
    timeout: 120,
    suite: 'conformance',
  )
endforeach

test('conformance-cli',
  executable('test-conformance-cli', 'cli.c',
    c_args: '-DRUNNER="@0@"'.format(conformance.full_path()),
    dependencies: test_support_dep,
  ),
  depends: conformance,
  suite: 'conformance',
)
