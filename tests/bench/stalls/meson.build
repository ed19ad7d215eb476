foreach name, cases : {
  'timers': ['control', 'cancelled', 'spread', 'crowded', 'aborted'],
  'promises': ['borrowed', 'chained'],
  'io': ['read', 'save', 'list', 'fetch', 'abort'],
}
  program = executable(f'bench-stalls-@name@', name + '.c', 'steps.c',
    dependencies: [io_bench_dep, name == 'io' ? frameloop_fetch_dep : []],
  )
  foreach case : cases
    benchmark(f'stalls-@name@/@case@', program, args: case, suite: 'stalls', timeout: 60)
  endforeach
endforeach

growth = executable('bench-growth', 'growth.c', dependencies: [bench_dep, frameloop_dep])
foreach case : ['priorities', 'signals', 'event-types']
  benchmark('growth' / case, growth, args: case, suite: 'stalls', timeout: 60)
endforeach
