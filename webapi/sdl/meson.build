frameloop_sdl2_dep = disabler()
