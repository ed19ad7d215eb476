test('checks',
  executable('test-checks', 'crashes.c', 'locals.c', 'memory.c', 'misuse.c', 'scenes.c', 'stale.c',
    dependencies: [test_support_dep, threads_dep],
  ),
  timeout: 300, suite: ['checks', 'no-valgrind'],
)
