platform_sources += posix_file_sources + files(
  'crashes.c', 'descriptors.c', 'doorbell_caller.c', 'fiber.c', 'libuv_fits.c', 'output.c',
  'pages.c', 'process.c', 'quiet_write.c', 'signal_hooks.c', 'thread_stack.c', 'threads.c',

  'files/notifier.c', 'files/watched_entry.c',

  'streams/channel.c', 'streams/child.c', 'streams/local_sockets.c', 'streams/socket_calls.c',
  'streams/spawn.c', 'streams/standard_streams.c',
)
# Only older C libraries keep dlopen apart.
if not cc.has_function('dlopen')
  platform_deps += cc.find_library('dl')
endif
pages_sources += files('pages.c')
without_libuv += files(
  'crashes.c', 'fiber.c', 'files/file_path.c', 'files/file_read.c', 'files/path.c', 'pages.c',
  'process.c', 'thread_stack.c', 'waiting.c',
)

# On Linux the portable platform forks, so that the suite runs both ways of launching.
can_spawn = host_machine.system() == 'darwin' or (
  (platform == 'linux' or host_machine.system() != 'linux')
  and cc.has_function('posix_spawn_file_actions_addclosefrom_np')
  and cc.has_header_symbol('spawn.h', 'POSIX_SPAWN_SETSID', args: '-D_GNU_SOURCE'))
platform_sources += files(can_spawn ? 'streams/launch_by_spawn.c' : 'streams/launch_by_fork.c')
