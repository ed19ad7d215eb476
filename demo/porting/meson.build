porting_game = static_library('porting-game', 'game.c', dependencies: sdl2_dep, build_by_default: false)
porting_stages = []
foreach stage : ['before', 'stage1', 'stage2', 'stage3']
  porting_stages += executable('floop-porting-' + stage, stage + '.c',
    link_with: porting_game,
    dependencies: frameloop_sdl2_dep,
  )
endforeach
