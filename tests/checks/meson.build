checks_sources = ['crashes.c', 'locals.c', 'memory.c', 'misuse.c', 'scenes.c', 'stale.c']
checks_deps = [test_support_dep, threads_dep]
if frameloop_fetch_dep.found()
  checks_sources += 'fetch.c'
  checks_deps += frameloop_fetch_dep
endif

test('checks', executable('test-checks', checks_sources, dependencies: checks_deps),
  timeout: 300, suite: ['checks', 'no-valgrind'],
)
