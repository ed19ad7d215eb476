project('frameloop', 'c',
  version: '1.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
pkgconfig = import('pkgconfig')

platform = get_option('platform')
if platform == 'auto'
  platform = {'linux': 'linux', 'windows': 'windows', 'emscripten': 'web'}.get(host_machine.system(), 'posix')
endif
if platform == 'windows'
  add_project_arguments('-D_WIN32_WINNT=0x0A00', '-DWIN32_LEAN_AND_MEAN', language: 'c')
  # So that nothing needs the compiler's own DLLs.
  add_project_link_arguments(cc.get_supported_link_arguments('-static-libgcc'), language: 'c')
endif

# Callbacks have fixed signatures. In the libraries, clang-tidy finds unused parameters instead.
add_project_arguments('-D_GNU_SOURCE', cc.get_supported_arguments(
  '-Wmissing-prototypes', '-Wshadow', '-Wstrict-prototypes', '-Wvla', '-Wwrite-strings',
  '-Wno-unused-parameter',
), language: 'c')

# A subproject builds only the libraries, unless it is asked for more.
demos_option = get_option('demos').disable_auto_if(meson.is_subproject())
tests_option = get_option('tests').disable_auto_if(meson.is_subproject())

# The libraries are C. Only demos and tests need a C++ compiler.
have_cpp = (demos_option.allowed() or tests_option.allowed()) and add_languages('cpp', native: false, required: false)
if have_cpp
  cxx = meson.get_compiler('cpp')
  if platform == 'windows'
    add_project_link_arguments(cxx.get_supported_link_arguments('-static-libgcc', '-static-libstdc++'), language: 'cpp')
  endif
  if platform == 'web' # Without this, Emscripten throws exceptions but never catches them.
    add_project_arguments('-fexceptions', language: 'cpp')
    add_project_link_arguments('-fexceptions', language: 'cpp')
  endif
  add_project_arguments(cxx.get_supported_arguments('-Wshadow', '-Wno-unused-parameter'), language: 'cpp')
endif

libuv_dep = platform == 'web' ? declare_dependency() : dependency('libuv', version: '>= 1.44', include_type: 'system')
# Windows has its own threads, and MinGW's would need another DLL. A page has none.
threads_dep = platform in ['windows', 'web'] ? declare_dependency() : dependency('threads')
math_dep = cc.find_library('m', required: false)
optional = {'disabler': true, 'include_type': 'system'}
sdl2_dep = dependency('sdl2', version: '>= 2.0.22', required: get_option('sdl2'), kwargs: optional)
sdl3_dep = dependency('sdl3', version: '>= 3.2', required: get_option('sdl3'), kwargs: optional)
glib_dep = dependency('glib-2.0', version: '>= 2.64', required: get_option('glib'), kwargs: optional)
# A page's fetch is the browser's.
curl_dep = dependency(platform == 'web' ? '' : 'libcurl', version: '>= 7.87',
  required: platform == 'web' ? false : get_option('fetch'), kwargs: optional,
)

public_includes = include_directories('scheduler/include', 'webapi/include')
private_includes = include_directories('.')

subdir('scheduler')
subdir('webapi')
core_sources = scheduler_sources + platform_sources + webapi_sources + system_sources

# Each library is described here or in its own folder, and built by the loop below.
#   folders  hold its public headers, under include/frameloop/
#   public   are dependencies that its users need too; private ones they do not
libraries = [{
  'name': 'frameloop',
  'description': 'The browser\'s event loop for C, on libuv',
  'folders': ['scheduler', 'webapi'],
  'sources': core_sources,
  'public': [],
  'private': [libuv_dep, threads_dep] + platform_deps,
}]
frameloop_sdl2_dep = disabler()
frameloop_sdl3_dep = disabler()
frameloop_glib_dep = disabler()
frameloop_fetch_dep = disabler()
if sdl2_dep.found() or sdl3_dep.found()
  subdir('webapi/sdl')
endif
if glib_dep.found()
  subdir('webapi/glib')
endif
if curl_dep.found() or (platform == 'web' and get_option('fetch').allowed())
  subdir('webapi/fetch')
endif

is_elf = host_machine.system() not in ['windows', 'darwin', 'emscripten']
code_args = is_elf ? cc.get_supported_arguments('-fno-semantic-interposition', '-fno-plt') : []
# The hot paths cross files, so a build that may be optimised inlines across them. On the web that
# would lose the mark which makes a function of EM_JS an import.
if (get_option('optimization') not in ['0', 'g'] and get_option('b_sanitize') == 'none'
    and not get_option('b_lto') and platform != 'web')
  code_args += cc.get_supported_link_arguments('-flto', '-flto-partition=one')
endif
# Async functions switch stacks, which a shadow stack cannot follow, so do not claim to allow one.
if cc.get_define('__CET__') in ['2', '3']
  code_args += ['-fcf-protection=none', '-fcf-protection=branch']
endif
library_kind = platform == 'web' ? 'static' : get_option('default_library')
sealing_args = platform == 'web' ? [] : ['--localize-hidden']
sealer = platform == 'web' ? 'scheduler/platform/web/seal.py' : 'objcopy'
if platform == 'windows'
  # There nothing is hidden, and .drectve would make the program itself export our functions.
  sealing_args = ['--wildcard', '--keep-global-symbol=floop_*', '--remove-section=.drectve']
  # gcc's default reaches variables through pointers that the linker would share with the program.
  code_args += cc.get_supported_arguments('-mcmodel=small')
endif
# Given -flto, Emscripten would merge the objects without compiling them.
merging_args = []
if platform != 'web'
  merging_args = code_args + (get_option('b_lto') ? ['-flto'] : [])
endif
version_script = meson.current_source_dir() / 'frameloop.map'
# This is Meson's default. The CMake package reads the files there, so it has to know.
pkgconfig_dir = (host_machine.system() == 'freebsd' ? 'libdata' : get_option('libdir')) / 'pkgconfig'

# Without probes, a large local array steps over the guard beneath an async function's stack.
# Compilers for Windows and macOS probe unasked, and a page has no guard.
user_args = []
if is_elf and cc.compiles('int probed;', args: '-fstack-clash-protection', name: 'stack probes')
  user_args += '-fstack-clash-protection'
  # Elsewhere some versions of clang ignore the flag with a warning, which would stop -Werror.
  if host_machine.system() != 'linux' or host_machine.cpu_family() not in ['x86', 'x86_64']
    user_args += '-Wno-unused-command-line-argument'
  endif
endif

library_targets = []
foreach lib : libraries
  name = lib['name']
  core = name == 'frameloop' ? [] : [frameloop_dep]
  dependencies = core + lib['public'] + lib['private']

  includes = []
  foreach folder : lib['folders']
    includes += include_directories(folder / 'include')
    install_subdir(folder / 'include/frameloop', install_dir: get_option('includedir'))
  endforeach

  objects = static_library(name + '-objects', lib['sources'],
    include_directories: [includes, private_includes],
    implicit_include_directories: false,
    dependencies: dependencies,
    c_args: [code_args, '-DFLOOP_BUILDING'],
    gnu_symbol_visibility: 'hidden',
    pic: true,
    build_by_default: false,
  ).extract_all_objects(recursive: false)

  installed = {'include_directories': includes, 'dependencies': dependencies, 'install': true}
  if library_kind != 'shared'
    # One object whose hidden symbols are made local, so that none can clash with a program's own.
    merged = custom_target(input: objects, output: name + '-merged.o', command: [
      cc.cmd_array(), get_option('c_args'), merging_args,
      cc.get_id() == 'gcc' ? '-flinker-output=nolto-rel' : [],
      '-fPIC', '-nostdlib', '-r', '@INPUT@', '-o', '@OUTPUT@',
    ])
    # On macOS the merging makes them local, and there is no objcopy.
    sealed = host_machine.system() == 'darwin' ? merged : custom_target(input: merged, output: name + '.o',
      command: [find_program(sealer), sealing_args, '@INPUT@', '@OUTPUT@'],
    )
    target = static_library(name, sealed, pic: true, kwargs: installed)
  endif
  if library_kind != 'static'
    elf_args = ['-Wl,-Bsymbolic-functions', '-Wl,--version-script=' + version_script,
      # An aborted look-up's thread can outlive every loop, so dlclose must leave its code mapped.
      name == 'frameloop' ? '-Wl,-z,nodelete' : [],
    ]
    target = shared_library(name,
      objects: objects,
      link_args: [code_args, is_elf ? elf_args : []],
      link_depends: version_script,
      version: meson.project_version(),
      kwargs: installed,
    )
  endif

  library_targets += target
  dep = declare_dependency(
    link_with: target,
    compile_args: user_args,
    include_directories: includes,
    dependencies: core + lib['public'],
  )
  set_variable(name.underscorify() + '_dep', dep)
  meson.override_dependency(name, dep)
  pkgconfig.generate(target,
    description: lib['description'],
    requires: name == 'frameloop' ? [] : ['frameloop'] + lib['public'],
    extra_cflags: name == 'frameloop' ? user_args : [],
    libraries_private: lib['private'],
    install_dir: pkgconfig_dir,
  )
endforeach
subdir('webapi/cmake')

if not meson.is_subproject()
  manual = {'install_dir': get_option('datadir') / 'doc/frameloop', 'install_tag': 'doc'}
  install_data('README.md', 'CHANGELOG.md', 'LICENSE', kwargs: manual)
  install_subdir('docs', kwargs: manual)
endif

# What a demo or a test needs of Emscripten, which also optimises as it links.
program_dep = declare_dependency(link_args: platform != 'web' ? [] : [
  '-sASYNCIFY', '-sALLOW_MEMORY_GROWTH', '-sEXIT_RUNTIME',
  {'plain': [], 'g': '-O1'}.get(get_option('optimization'), '-O' + get_option('optimization')),
])
if demos_option.allowed()
  subdir('demo')
endif
if tests_option.allowed()
  subdir('tests')
endif
if platform == 'web' and not meson.is_subproject()
  subdir('tests/bench/web')
endif
