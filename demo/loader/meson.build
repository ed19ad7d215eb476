floop_loader = executable('floop-loader',
  'main.c', 'options.c', 'jobs.c', 'rounds.c', 'server.c', 'draw.c',
  dependencies: [
    frameloop_sdl2_dep, frameloop_fetch_dep, demo_common_dep, demo_codec_deps,
    dependency('libmicrohttpd', required: demos_option, kwargs: optional),
  ],
)
