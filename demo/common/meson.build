demo_flags_dep = declare_dependency(
  link_with: static_library('demo-flags', 'flags.c', build_by_default: false),
  include_directories: include_directories('.'),
)

demo_screen_deps = [sdl2_dep, math_dep]
foreach name : ['SDL2_ttf', 'SDL2_image', 'fontconfig']
  demo_screen_deps += dependency(name, required: demos_option, kwargs: optional)
endforeach

demo_common_dep = declare_dependency(
  link_with: static_library('demo-common', 'screen.c', 'shapes.c', 'text.c',
    dependencies: demo_screen_deps,
    build_by_default: false,
  ),
  dependencies: [demo_flags_dep, sdl2_dep, math_dep],
)
