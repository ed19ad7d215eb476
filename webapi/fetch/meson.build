frameloop_fetch_dep = disabler()
