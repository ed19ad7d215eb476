example_flags = get_option('c_args') + get_option('c_link_args')
if get_option('b_sanitize') != 'none'
  example_flags += '-fsanitize=' + get_option('b_sanitize')
endif
if get_option('b_coverage')
  example_flags += '--coverage'
endif

docs_test = {'suite': ['docs', 'no-valgrind'], 'env': {'PYTHONDONTWRITEBYTECODE': '1'}}
test('examples work', find_program('examples.py'),
  args: [meson.project_build_root(), '\n'.join(cc.cmd_array() + example_flags),
    have_cpp ? '\n'.join(cxx.cmd_array() + example_flags) : '',
  ],
  depends: library_targets,
  protocol: 'tap',
  timeout: 300,
  kwargs: docs_test,
)
test('links lead somewhere', find_program('links.py'), protocol: 'tap', kwargs: docs_test)
test('API reference is current', find_program('api_reference.py'), args: '--check', kwargs: docs_test)

subdir('tutorial')
