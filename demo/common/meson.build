fs = import('fs')
demo_system = platform == 'windows' ? 'windows' : 'posix'

demo_flags_dep = declare_dependency(
  link_with: static_library('demo-flags', 'console.c', 'flags.c',
    demo_system / 'console_system.c',
    include_directories: public_includes,
    build_by_default: false,
  ),
  include_directories: [include_directories('.'), public_includes],
)

if platform != 'web'
  demo_crypto_dep = (platform == 'windows' ? cc.find_library('bcrypt')
    : dependency('libcrypto', required: demos_option, kwargs: optional))
  demo_codec_deps = [
    declare_dependency(link_with: static_library('demo-pbkdf2', demo_system / 'pbkdf2.c',
      dependencies: demo_crypto_dep,
      build_by_default: false,
    )),
    dependency('zlib', required: demos_option, kwargs: optional),
  ]
endif

# The stb headers and the font suit any target, so a cross build takes the build machine's.
# SDL's prefix is where MSYS2 has them.
demo_prefixes = ['/usr', '/usr/local', '/opt/homebrew', '/opt/local']
if sdl2_dep.found()
  demo_prefixes = [sdl2_dep.get_variable(pkgconfig: 'prefix', default_value: '/usr')] + demo_prefixes
endif
demo_needs = {
  'stb_dir': {
    'files': ['stb_truetype.h', 'stb_image_write.h'],
    'package': 'libstb-dev',
    'folders': ['include/stb'],
  },
  'font_dir': {
    'files': ['DejaVuSans.ttf', 'DejaVuSans-Bold.ttf'],
    'package': 'fonts-dejavu-core',
    'folders': ['share/fonts/truetype/dejavu', 'share/fonts/TTF', 'share/fonts/dejavu',
      'share/fonts/dejavu-sans-fonts', 'share/fonts/truetype'],
  },
}
demo_folders = {}
foreach option, need : demo_needs
  given = get_option(option)
  places = []
  foreach prefix : demo_prefixes
    foreach folder : need['folders']
      places += prefix / folder
    endforeach
  endforeach
  foreach place : given == '' ? places : [meson.global_source_root() / given]
    if fs.is_file(place / need['files'][0]) and fs.is_file(place / need['files'][1])
      demo_folders += {option: place}
      break
    endif
  endforeach

  if option not in demo_folders
    problem = 'The demos that draw text need @0@. Install @1@, or name their folder with -D@2@.'.format(
      ' and '.join(need['files']), need['package'], option)
    if given != ''
      error(problem, 'They are not in', given)
    elif demos_option.enabled()
      error(problem)
    endif
    message(problem)
  endif
endforeach

if not sdl2_dep.found() or demo_folders.keys().length() < demo_needs.keys().length()
  demo_common_dep = disabler()
  demo_font_licence = disabler()
  subdir_done()
endif

# floop-compare is installed with the font inside it, so the font's licence is installed too.
demo_fonts = custom_target('demo-fonts',
  input: [demo_folders['font_dir'] / 'DejaVuSans.ttf', demo_folders['font_dir'] / 'DejaVuSans-Bold.ttf'],
  output: ['embedded_fonts.c', 'font-licence.txt'],
  command: [find_program('embed_fonts.py'), '@INPUT@', '@OUTPUT@'],
  install: true,
  install_dir: [false, get_option('datadir') / 'doc/frameloop'],
)
demo_font_licence = demo_fonts[1]

demo_common_dep = declare_dependency(
  link_with: static_library('demo-common',
    'font.c', 'screen.c', 'shapes.c', 'stb.c', 'text.c', demo_fonts[0],
    include_directories: include_directories(demo_folders['stb_dir'], is_system: true),
    dependencies: [demo_flags_dep, sdl2_dep, math_dep],
    build_by_default: false,
  ),
  dependencies: [demo_flags_dep, sdl2_dep, math_dep],
)
