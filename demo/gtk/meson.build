gtk_dep = dependency('gtk4', required: demos_option, kwargs: optional)

floop_gtk = executable('floop-gtk', 'main.c', 'frame_clock.c', 'primes.c', 'window.c',
  dependencies: [frameloop_glib_dep, gtk_dep, demo_flags_dep, math_dep],
)
