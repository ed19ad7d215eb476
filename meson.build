project('frameloop', 'c',
  version: '1.0.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
pkgconfig = import('pkgconfig')

add_project_arguments('-D_GNU_SOURCE', cc.get_supported_arguments(
  '-Wmissing-prototypes', '-Wshadow', '-Wstrict-prototypes', '-Wvla', '-Wwrite-strings',
), language: 'c')

libuv_dep = dependency('libuv', version: '>= 1.44')
threads_dep = dependency('threads')
math_dep = cc.find_library('m')
sdl2_dep = dependency('sdl2', required: get_option('sdl2'), disabler: true)
glib_dep = dependency('glib-2.0', required: get_option('glib'), disabler: true)
curl_dep = dependency('libcurl', required: get_option('fetch'), disabler: true)

public_includes = include_directories('scheduler/include', 'webapi/include')
private_includes = include_directories('.')

subdir('scheduler')
subdir('webapi')
core_sources = scheduler_sources + webapi_sources

frameloop = library('frameloop', core_sources,
  include_directories: [public_includes, private_includes],
  implicit_include_directories: false,
  dependencies: [libuv_dep, threads_dep],
  c_args: cc.get_supported_arguments('-fno-semantic-interposition', '-fno-plt'),
  link_args: cc.get_supported_link_arguments('-Wl,-Bsymbolic-functions'),
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
frameloop_dep = declare_dependency(link_with: frameloop, include_directories: public_includes)

subdir('webapi/sdl')
subdir('webapi/glib')
subdir('webapi/fetch')
subdir('demo')
subdir('tests')
