# A platform is its own folder, and the layers that it shares with other systems.
on_libuv = files(
  'libuv/descriptor_watch.c', 'libuv/error_text.c', 'libuv/thread_pool.c', 'libuv/uv_poller.c',
  'libuv/waker.c',
)
on_posix = files(
  'posix/channel.c', 'posix/child.c', 'posix/descriptors.c', 'posix/fiber.c', 'posix/file_copy.c',
  'posix/file_entries.c', 'posix/file_read.c', 'posix/file_status.c', 'posix/file_store.c',
  'posix/file_tree.c', 'posix/local_sockets.c', 'posix/os_signals.c', 'posix/path.c',
  'posix/sockets.c', 'posix/spawn.c', 'posix/standard_streams.c',
)
on_linux = files(
  'linux/alarm.c', 'linux/crowd.c', 'linux/doorbell.c', 'linux/file_path.c', 'linux/file_system.c',
  'linux/notifier.c', 'linux/output.c', 'linux/pages.c', 'linux/process.c', 'linux/process_group.c',
  'linux/sigpipe.c', 'linux/system_clock.c', 'linux/threads.c', 'linux/watched_entry.c',
)

platform_sources = on_libuv + on_posix + on_linux

# The tests' fake platform has no libuv, and shares these with Linux.
without_libuv = files(
  'linux/file_path.c', 'linux/file_system.c', 'linux/pages.c', 'linux/process.c', 'posix/fiber.c',
  'posix/file_read.c', 'posix/path.c',
)
