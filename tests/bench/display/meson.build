display_bench = {
  'dependencies': [bench_dep, frameloop_sdl2_dep, threads_dep],
}
bench_idle = executable('bench-idle-window', 'idle.c', kwargs: display_bench)
bench_wake = executable('bench-wake', 'wake.c', kwargs: display_bench)
bench_timer = executable('bench-timer-lateness', 'timer.c', kwargs: display_bench)
bench_pacing = executable('bench-pacing',
  'pacing.c', 'screen.c', 'screen_weston.c', 'screen_xvfb.c', 'workload.c',
  '../../../webapi/sdl/library.c', '../../../webapi/sdl/linux/wayland.c',
  include_directories: include_directories('../../..'),
  dependencies: [
    display_bench['dependencies'],
    dependency('dl'),
    dependency('xcb', required: get_option('benchmarks'), disabler: true),
    dependency('xcb-present', required: get_option('benchmarks'), disabler: true),
  ],
  export_dynamic: true,
)

in_display = {'suite': 'display', 'timeout': 60}
benchmark('idle-x11', on_x11_display, args: [bench_idle, 'X11'], kwargs: in_display)
benchmark('idle-wayland', on_vsync_display, args: [bench_idle, 'Wayland'], kwargs: in_display)
benchmark('wake', on_x11_display, args: bench_wake, kwargs: in_display)
benchmark('timer-lateness', on_x11_display, args: bench_timer, kwargs: in_display)

foreach subject : ['frameloop', 'events', 'budget']
  benchmark('pacing-weston/' + subject, on_vsync_display,
    args: [bench_pacing, subject, 'weston', '0', '2', '2', '3'],
    kwargs: in_display,
  )
endforeach

# Each load is a rate, and the usual and the slow drawing in ms.
loads = {
  '60hz-steady': ['60', '2', '2'],
  '60hz-uneven': ['60', '2', '10'],
  '144hz-steady': ['144', '2', '2'],
  '240hz-steady': ['240', '1', '1'],
}
foreach name, load : loads
  # A faster display gives as many frames in less time.
  seconds = load[0] == '60' ? '3' : '2'
  # The tuned budget does about as well as the loop on events, or better, so one load shows both.
  foreach subject : ['frameloop'] + (name == '60hz-steady' ? ['events'] : []) + ['budget']
    benchmark(f'pacing-xvfb-@name@/@subject@', on_x11_display,
      args: ['--hz', load[0], bench_pacing, subject, 'xvfb', load, seconds],
      kwargs: in_display,
    )
  endforeach
endforeach

foreach name : ['60hz-steady', '60hz-uneven']
  foreach subject : ['frameloop', 'budget']
    benchmark(f'pacing-simulated-@name@/@subject@', bench_pacing,
      args: [subject, 'simulated', loads[name], '2'],
      kwargs: in_display,
    )
  endforeach
endforeach
