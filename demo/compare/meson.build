floop_compare = executable('floop-compare',
  'lanes.c', 'load.c', 'main.c', 'options.c', 'pace.c', 'settings.c', 'summary.c', 'uneven.c',
  'view.c',
  dependencies: [
    frameloop_sdl2_dep,
    demo_common_dep,
    program_dep,
    dependency('jansson', required: demos_option, kwargs: optional),
  ],
  install: platform != 'web',
  install_rpath: '$ORIGIN' / '..' / get_option('libdir'),
)
