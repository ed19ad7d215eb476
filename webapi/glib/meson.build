frameloop_glib_dep = disabler()
