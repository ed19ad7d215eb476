if not have_cpp or platform == 'windows' or meson.is_cross_build() or not sdl2_dep.found()
  subdir_done()
endif

imgui_dep = dependency('imgui', method: 'pkg-config', required: demos_option, kwargs: optional)
if not imgui_dep.found()
  subdir_done()
endif

# Debian ships ImGui's backends only as sources, among its examples.
imgui_dir = get_option('imgui_backends_dir')
if imgui_dir == ''
  imgui_dir = '/usr/share/doc/libimgui-dev/examples/backends'
endif
imgui_dir = meson.global_source_root() / imgui_dir
imgui_backends = [imgui_dir / 'imgui_impl_sdl.cpp', imgui_dir / 'imgui_impl_sdlrenderer.cpp']
if not fs.is_file(imgui_backends[0]) or not fs.is_file(imgui_backends[1])
  problem = 'floop-rerun needs the sources of ImGui\'s SDL backends, which are not in @0@. Name their folder with -Dimgui_backends_dir.'.format(imgui_dir)
  if demos_option.enabled() or get_option('imgui_backends_dir') != ''
    error(problem)
  endif
  message(problem)
  subdir_done()
endif

imgui_sdl_dep = declare_dependency(
  link_with: static_library('imgui-sdl', imgui_backends,
    cpp_args: ['-w', '-I' + imgui_dep.get_variable('includedir') / 'backends'],
    dependencies: [imgui_dep, sdl2_dep],
    override_options: ['optimization=0'],
    build_by_default: false,
  ),
  dependencies: imgui_dep,
)

rerun_output_dep = declare_dependency(
  link_with: static_library('rerun-output', 'output.cpp', override_options: ['cpp_std=c++20']),
  include_directories: '.',
)

# Every byte passes through output.cpp. The rest would only be slower to build if it were optimised.
floop_rerun = executable('floop-rerun',
  'main.cpp', 'options.cpp', 'runner.cpp', 'view.cpp', 'watcher.cpp',
  cpp_args: '-DRERUN_FONT="@0@"'.format(demo_folders.get('font_dir', '') / 'DejaVuSansMono.ttf'),
  dependencies: [frameloop_sdl2_dep, imgui_sdl_dep, rerun_output_dep],
  override_options: ['cpp_std=c++20', 'optimization=0'],
)
