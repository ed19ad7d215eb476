# A platform is its own folder, and the layers that it shares with other systems. Each folder adds to:
#   platform_sources  what the library is built from
#   platform_deps     the system's libraries that it needs
#   pages_sources     what implements pages.h, for the tests that need only that
#   without_libuv     what the tests' fake platform, which has no libuv, shares with this one
platform_sources = files('common/file_names.c', 'common/file_store.c')
platform_deps = []
pages_sources = []
without_libuv = files('common/file_names.c')

threadless_sources = files('threadless/arrivals.c', 'threadless/thread_pool.c', 'threadless/waker.c')
posix_file_sources = files(
  'posix/files/file_copy.c', 'posix/files/file_entries.c', 'posix/files/file_path.c',
  'posix/files/file_read.c', 'posix/files/file_status.c', 'posix/files/file_store.c',
  'posix/files/file_tree.c', 'posix/files/path.c', 'posix/waiting.c',
)

if platform != 'web'
  platform_sources += files(
    'common/own_thread.c',
    'libuv/descriptor_watch.c', 'libuv/error_text.c', 'libuv/os_signals.c', 'libuv/sockets.c',
    'libuv/thread_pool.c', 'libuv/uv_poller.c', 'libuv/waker.c',
  )
endif
if platform in ['posix', 'windows']
  platform_sources += files('libuv/no_crowd.c')
endif
if platform in ['posix', 'web']
  platform_sources += files('common/no_cheap_clock.c')
endif
if platform in ['linux', 'posix']
  subdir('posix')
endif
subdir(platform == 'posix' ? 'portable' : platform)
