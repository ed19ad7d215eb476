cmocka_dep = dependency('cmocka', required: tests_option, kwargs: optional)
if platform == 'web'
  # cmocka would define this type again, differently.
  cmocka_dep = declare_dependency(dependencies: cmocka_dep, compile_args: '-D_UINTPTR_T')
endif
jansson_dep = dependency('jansson', required: tests_option, kwargs: optional)

# Tests of mounts and of the kernel's limits need a user namespace, which many containers refuse.
unshare = find_program('unshare', required: false)
can_mount = not meson.is_cross_build() and unshare.found() and run_command(unshare, '-Urm', 'true', check: false).returncode() == 0
if not can_mount and not meson.is_cross_build()
  message('User namespaces are refused here, so the tests that mount are left out')
endif

# The tests are written with POSIX's threads and clocks, which MinGW has a library for.
if platform == 'windows'
  threads_dep = cc.find_library('winpthread')
endif

subdir('support')
subdir('core')
subdir('platform')
subdir('conformance')
if platform == 'web'
  subdir('web')
  subdir_done()
endif
subdir('checks')
subdir('escapes')
subdir('pacer')
subdir('display')
subdir('io')
subdir('streams')
subdir('watch')
subdir('fetch')
subdir('embed')
subdir('cpp')
subdir('game')
subdir('rerun')
subdir('stress')
subdir('install')
# These run the build machine's own compiler and programs.
if not meson.is_cross_build() and platform != 'windows'
  subdir('docs')
endif
if get_option('benchmarks').allowed()
  subdir('bench')
endif
