executable('floop-web-bench', 'endless.c',
  dependencies: [frameloop_dep, program_dep],
  build_by_default: get_option('tests').enabled(),
)
