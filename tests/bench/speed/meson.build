wanted = get_option('benchmarks')
libev_dep = cc.find_library('ev', has_headers: 'ev.h', required: wanted, disabler: true)
subject_deps = {
  'frameloop': frameloop_dep,
  'libuv': libuv_dep,
  'libev': libev_dep,
  'libevent': [
    dependency('libevent_core', required: wanted, disabler: true),
    dependency('libevent_pthreads', required: wanted, disabler: true),
  ],
  'glib': dependency('glib-2.0', required: wanted, disabler: true),
}

compare = {}
foreach subject, subject_dep : subject_deps
  compare += {
    subject: executable('bench-' + subject, 'compare.c', 'locked_queue.c', f'subject_@subject@.c',
      dependencies: [bench_dep, threads_dep, subject_dep],
    ),
  }
endforeach

# libev is the fastest peer on these, and the only one that heeds `never_early`.
only_with_libev = ['cancel-1e3-never-early', 'fire-trickle']
foreach name : [
  'task-chain', 'task-chain-waiting', 'tasks-1e3', 'tasks-1e6', 'thread-posts',
  'cancel-1e3-never-early', 'cancel-1e3', 'cancel-1e6', 'fire-1e3', 'fire-1e6', 'fire-trickle',
  'timer-memory',
]
  foreach subject, program : compare
    if name not in only_with_libev or subject in ['frameloop', 'libev']
      benchmark(name / subject, program, args: name, suite: 'speed', timeout: 120)
    endif
  endforeach
endforeach

promises = executable('bench-promises', 'promises.c', dependencies: [bench_dep, frameloop_dep])
run_node = find_program('run-node')
foreach name : [
  'microtask-chain', 'then-chain', 'then-batch', 'await-pending', 'await-settled', 'promise-memory',
]
  benchmark(name / 'frameloop', promises, args: name, suite: 'speed')
  benchmark(name / 'node', run_node, args: ['--expose-gc', files('promises.js'), name], suite: 'speed')
endforeach

memory = executable('bench-memory', 'memory.c', dependencies: [bench_dep, frameloop_dep])
foreach case : [
  'task-burst', 'timer-burst', 'microtask-burst', 'promise-burst', 'yields', 'values', 'suspended',
]
  benchmark('memory' / case, memory, args: case, suite: 'speed')
endforeach

foreach name, source : {'long-task': 'long_task.c', 'trace': 'trace.c'}
  program = executable('bench-' + name, source, dependencies: [bench_dep, frameloop_dep])
  benchmark(name, program, suite: 'speed')
endforeach

if have_cpp
  benchmark('lambdas', executable('bench-lambdas', 'lambdas.cpp', dependencies: [bench_dep, frameloop_dep]), suite: 'speed')
endif
