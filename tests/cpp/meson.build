if not have_cpp
  subdir_done()
endif

# Templates are slow to optimise. The conformance runner and the benchmarks use them optimised.
cpp_test_options = {
  'allocations': [],
  'c_api': [],
  'callbacks': [],
  'coroutines': ['cpp_std=c++20'],
  'handles': [],
  'io': [],
  'no_exceptions': ['cpp_eh=none', 'cpp_rtti=false'],
  'promises': [],
}
foreach name, options : cpp_test_options
  test('cpp-' + name.replace('_', '-'),
    executable('test-cpp-' + name, name + '.cpp',
      dependencies: test_support_dep,
      override_options: options + (name == 'c_api' ? [] : ['optimization=0']),
    ),
    # Valgrind takes the place of a program's own operator new.
    suite: ['cpp'] + {'allocations': ['no-valgrind'], 'callbacks': ['threads']}.get(name, []),
  )
endforeach
