floop_poll = executable('floop-poll', 'poll.c',
  dependencies: [frameloop_dep, demo_flags_dep, math_dep],
)
floop_guest = executable('floop-guest', 'guest.c', dependencies: [frameloop_dep, demo_common_dep])
