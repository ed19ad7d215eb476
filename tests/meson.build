cmocka_dep = dependency('cmocka', required: tests_option, kwargs: optional)
jansson_dep = dependency('jansson', required: tests_option, kwargs: optional)

# Tests of mounts and of the kernel's limits need a user namespace, which many containers refuse.
unshare = find_program('unshare', required: false)
can_mount = unshare.found() and run_command(unshare, '-Urm', 'true', check: false).returncode() == 0
if not can_mount
  message('User namespaces are refused here, so the tests that mount are left out')
endif

subdir('support')
subdir('core')
subdir('platform')
subdir('conformance')
subdir('pacer')
subdir('display')
subdir('io')
subdir('streams')
subdir('watch')
subdir('fetch')
subdir('embed')
subdir('game')
subdir('stress')
subdir('install')
subdir('docs')
if get_option('benchmarks').allowed()
  subdir('bench')
endif
