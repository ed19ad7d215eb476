# Each add-on is built again, on the core whose memory is counted.
counted = {}
foreach lib : libraries
  if lib['name'] == 'frameloop'
    continue
  endif
  headers = get_variable(lib['name'].underscorify() + '_dep').partial_dependency(includes: true, compile_args: true)
  counted += {lib['name']: declare_dependency(
    link_with: shared_library('counted-' + lib['name'], lib['sources'],
      link_with: counted_core,
      link_args: wrap_args,
      dependencies: [headers, lib['public'], lib['private']],
      kwargs: counted_library,
    ),
    include_directories: '..',
    dependencies: [headers, lib['public'], counted_core_dep],
  )}
endforeach

if counted.has_key('frameloop-glib')
  test('no-memory-glib',
    executable('test-no-memory-glib', 'glib.c', link_with: tours, dependencies: counted['frameloop-glib']),
    suite: 'stress', timeout: 300,
  )
endif

if counted.has_key('frameloop-fetch')
  test('no-memory-fetch',
    executable('test-no-memory-fetch', 'fetch.c', '../../fetch/names.c',
      objects: fetch_kit.extract_all_objects(recursive: false),
      include_directories: '../../fetch',
      link_with: tours,
      dependencies: [counted['frameloop-fetch'], fetch_server_deps, curl_dep],
    ),
    suite: ['stress', 'no-valgrind'], timeout: 300,
  )
endif

foreach sdl : ['sdl2', 'sdl3']
  if counted.has_key('frameloop-' + sdl)
    test('no-memory-' + sdl,
      executable('test-no-memory-' + sdl, 'sdl.c', sdl_kit_sources, '../../display' / sdl / 'either_sdl.c',
        c_args: sdl == 'sdl3' ? '-DFOR_SDL3' : [],
        include_directories: sdl_kit_includes,
        link_with: tours,
        dependencies: [counted['frameloop-' + sdl], threads_dep],
      ),
      kwargs: on_dummy + {'suite': ['stress', sdl], 'timeout': 300},
    )
  endif
endforeach

if have_cpp
  test('no-memory-cpp',
    executable('test-no-memory-cpp', 'cpp.cpp',
      include_directories: ['..', '../../cpp'],
      link_with: tours,
      dependencies: counted_core_dep,
      override_options: ['cpp_std=c++20', 'optimization=0'],
    ),
    # Valgrind takes the place of a program's own operator new.
    suite: ['stress', 'no-valgrind'], timeout: 300,
  )
endif
