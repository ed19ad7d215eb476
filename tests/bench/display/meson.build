display_bench = {
  'dependencies': [bench_dep, frameloop_sdl2_dep, threads_dep],
}
bench_idle = executable('bench-idle-window', 'idle.c', kwargs: display_bench)
bench_wake = executable('bench-wake', 'wake.c', kwargs: display_bench)
bench_timer = executable('bench-timer-lateness', 'timer.c', kwargs: display_bench)
bench_pacing = executable('bench-pacing', 'pacing.c', 'workload.c', kwargs: display_bench)

in_display = {'suite': 'display', 'timeout': 60}
benchmark('idle-x11', on_x11_display, args: [bench_idle, 'X11'], kwargs: in_display)
benchmark('idle-wayland', on_vsync_display, args: [bench_idle, 'Wayland'], kwargs: in_display)
benchmark('wake', on_x11_display, args: bench_wake, kwargs: in_display)
benchmark('timer-lateness', on_x11_display, args: bench_timer, kwargs: in_display)

# Each subject, with the seconds that it is measured for. The usual loops vary less.
foreach subject, seconds : {'frameloop': '6', 'usual': '1', 'budget': '1'}
  benchmark('vsync/' + subject, on_vsync_display,
    args: [bench_pacing, subject, 'real', '2', seconds],
    kwargs: in_display,
  )
endforeach

# Each rate, with its light and its heavy drawing in ms.
foreach hz, drawing : {'60': ['2', '13'], '144': ['2', '5'], '240': ['1', '3']}
  foreach ms : drawing
    foreach subject, seconds : {'frameloop': '1.7', 'usual': '0.4', 'budget': '0.4'}
      benchmark('pacing-@0@hz-@1@ms/@2@'.format(hz, ms, subject), bench_pacing,
        args: [subject, hz, ms, seconds],
        kwargs: in_display,
      )
    endforeach
  endforeach
endforeach
