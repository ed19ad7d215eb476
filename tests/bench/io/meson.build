io_bench_dep = declare_dependency(
  link_with: static_library('bench-io', 'http_server.c', 'loopback.c',
    dependencies: [bench_dep, frameloop_dep, threads_dep],
  ),
  include_directories: include_directories('.'),
  dependencies: [bench_dep, frameloop_dep],
)

benchmark('tcp-echo',
  executable('bench-tcp-echo', 'echo.c', dependencies: [io_bench_dep, libuv_dep]),
  suite: 'io',
)
benchmark('idle-connections',
  executable('bench-idle-connections', 'idle.c', dependencies: io_bench_dep),
  suite: 'io',
  timeout: 60,
)
benchmark('full-pool',
  executable('bench-full-pool', 'full_pool.c', dependencies: io_bench_dep),
  suite: 'io',
)
benchmark('watched-tree',
  executable('bench-watched-tree', 'watched_tree.c', dependencies: [io_bench_dep, threads_dep]),
  suite: 'io',
  timeout: 180,
)
benchmark('flooded-frames', on_vsync_display,
  args: executable('bench-flooded-frames', 'flooded_frames.c',
    dependencies: [io_bench_dep, frameloop_sdl2_dep, threads_dep],
  ),
  suite: 'io',
  timeout: 60,
)
benchmark('ready-sockets',
  executable('bench-ready-sockets', 'ready_sockets.c', dependencies: io_bench_dep),
  suite: 'io',
)
benchmark('child-output',
  executable('bench-child-output', 'child_output.c', dependencies: [io_bench_dep, libuv_dep]),
  suite: 'io',
  timeout: 60,
)
benchmark('download',
  executable('bench-download', 'download.c',
    dependencies: [io_bench_dep, frameloop_fetch_dep, curl_dep, threads_dep],
  ),
  suite: 'io',
  timeout: 180,
)
