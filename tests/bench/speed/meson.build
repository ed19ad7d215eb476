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

foreach name : [
  'task-chain', 'task-batch', 'task-chain-waiting', 'task-batch-waiting', 'timer-cancel',
  'timer-fire', 'timer-trickle', 'timer-memory', 'thread-posts',
]
  foreach subject, program : compare
    benchmark(name / subject, program, args: name, suite: 'speed', timeout: 120)
  endforeach
endforeach

promises = executable('bench-promises', 'promises.c', dependencies: [bench_dep, frameloop_dep])
run_node = find_program('run-node')
foreach name : ['microtask-chain', 'then-batch', 'then-chain', 'await']
  benchmark(name / 'frameloop', promises, args: name, suite: 'speed')
  benchmark(name / 'node', run_node, args: [files('promises.js'), name], suite: 'speed')
endforeach

unordered = executable('bench-unordered', 'unordered.c',
  dependencies: [bench_dep, frameloop_dep, libev_dep],
)
foreach subject : ['frameloop', 'libev']
  benchmark('unordered' / subject, unordered, args: subject, suite: 'speed')
endforeach

# Growth is shown beside the peer that is fastest at a million. Ten million takes it too long.
foreach work, peer : {'tasks': 'libevent', 'cancel': 'libev', 'fire': 'libev'}
  foreach size : ['1e3', '1e5', '1e7']
    name = f'@work@-@size@'
    foreach subject : size == '1e7' ? ['frameloop'] : ['frameloop', peer]
      benchmark(name / subject, compare[subject], args: name, suite: 'growth', timeout: 120)
    endforeach
  endforeach
endforeach

foreach name, cases : {
  'stalls': ['cancelled', 'spread', 'crowded', 'control'],
  'memory': [
    'task-burst', 'timer-burst', 'microtask-burst', 'promise-burst',
    'yields', 'values', 'suspended',
  ],
}
  program = executable('bench-' + name, name + '.c', dependencies: [bench_dep, frameloop_dep])
  foreach case : cases
    benchmark(name / case, program, args: case, suite: 'speed')
  endforeach
endforeach

foreach name, source : {'long-task': 'long_task.c', 'trace': 'trace.c'}
  program = executable('bench-' + name, source, dependencies: [bench_dep, frameloop_dep])
  benchmark(name, program, suite: 'speed')
endforeach

if have_cpp
  benchmark('lambdas', executable('bench-lambdas', 'lambdas.cpp', dependencies: [bench_dep, frameloop_dep]), suite: 'speed')
endif
