tutorial_steps = []
foreach step : ['step1', 'step2', 'step3', 'step4', 'step5', 'step6', 'step6b']
  tutorial_steps += executable('floop-' + step, step + '.c', dependencies: frameloop_sdl2_dep)
endforeach
