benchmark('game', on_vsync_display,
  args: executable('bench-game', 'frames.c',
    dependencies: [bench_dep, get_variable('game_dep', disabler())],
  ),
  suite: 'game',
  timeout: 60,
)
