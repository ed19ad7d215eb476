demo_codec_deps = []
foreach name : ['libcrypto', 'zlib']
  demo_codec_deps += dependency(name, required: demos_option, kwargs: optional)
endforeach

floop_order = executable('floop-order',
  'main.c', 'narrate.c', 'device.c', 'frames.c', 'phases.c', 'ticks.c', 'sockets.c', 'pool.c',
  dependencies: [frameloop_dep, demo_flags_dep, demo_codec_deps],
)
