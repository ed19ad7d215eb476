install_test = {'suite': 'install', 'protocol': 'tap', 'timeout': 900, 'priority': 1}

# Built here too, so that the linters and the compilers' warnings reach it.
executable('app', 'app/main.c', dependencies: frameloop_dep, build_by_default: false)
if is_elf
  executable('overflow', 'app/overflow.c', dependencies: frameloop_dep, build_by_default: false)
endif
if have_cpp and platform != 'windows'
  static_library('cpp-apps', 'app/main.cpp', 'cpp/plugin.cpp', 'cpp/plugin_host.c',
    dependencies: frameloop_dep,
    build_by_default: false,
  )
endif

if platform == 'windows' and meson.is_cross_build() and get_option('default_library') == 'both'
  test('windows-package', find_program('windows.sh'), args: meson.project_build_root(), kwargs: install_test)
endif
# The rest run the build machine's own compiler and programs.
if platform == 'windows' or meson.is_cross_build()
  subdir_done()
endif

foreach program : ['c++', 'cmake', 'git', 'make']
  if not find_program(program, required: tests_option).found()
    subdir_done()
  endif
endforeach

library_names = []
foreach lib : libraries
  library_names += lib['name']
endforeach

installed_env = is_disabler(get_variable('demo_common_dep', disabler())) ? {} : {'WITH_COMPARE': '1'}
if dependency('Qt6Core', method: 'pkg-config', required: false).found()
  installed_env += {'WITH_QT': '1'}
endif

test('installed', find_program('installed.sh'), args: library_names, env: installed_env, kwargs: install_test)
test('fetch-content', find_program('fetch_content.sh'), args: library_names, kwargs: install_test)
test('subproject', find_program('subproject.sh'), kwargs: install_test)
test('archive', find_program('archive.sh'), kwargs: install_test)
