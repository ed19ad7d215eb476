if not have_cpp
  subdir_done()
endif

# Templates are slow to optimise. The conformance runner and the benchmarks use them optimised.
cpp_test_options = {
  'allocations': [],
  'c_api': [],
  'callbacks': [],
  'coroutines': ['cpp_std=c++20'],
  'fetch': [],
  'glib': [],
  'handles': [],
  'io': [],
  'no_exceptions': ['cpp_eh=none', 'cpp_rtti=false'],
  'options': ['cpp_std=c++20'],
  'promises': [],
}
cpp_test_deps = {
  'allocations': declare_dependency(
    link_args: '-Wl,--wrap=malloc,--wrap=floop_cxx_allocate_block,--wrap=floop_cxx_free_block',
  ),
  'fetch': frameloop_fetch_dep,
  'glib': frameloop_glib_dep,
}
if frameloop_fetch_dep.found()
  cpp_test_deps += {'fetch': declare_dependency(link_with: fetch_kit, dependencies: fetch_test_deps)}
endif
foreach name, options : cpp_test_options
  test('cpp-' + name.replace('_', '-'),
    executable('test-cpp-' + name, name + '.cpp',
      dependencies: [test_support_dep, cpp_test_deps.get(name, [])],
      cpp_args: '-Werror=missing-field-initializers',
      override_options: options + (name == 'c_api' ? [] : ['optimization=0']),
    ),
    # Valgrind takes the place of a program's own operator new.
    suite: ['cpp'] + {'allocations': ['no-valgrind'], 'callbacks': ['threads']}.get(name, []),
  )
endforeach
