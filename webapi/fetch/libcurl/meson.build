fetch_sources += files(
  'client.c', 'exchange.c', 'failure.c', 'head.c', 'headers.c', 'inflater.c',
  'lookups.c', 'proxies.c', 'route.c', 'socket_watcher.c', 'sockets.c', 'target.c', 'transfer.c',
  'url.c',
)
fetch_deps += [curl_dep, zlib_dep, threads_dep]

if platform == 'windows'
  fetch_sources += files('../windows/system_calls.c', '../windows/trust.c')
  foreach name : ['crypt32', 'normaliz', 'secur32', 'ws2_32']
    fetch_deps += cc.find_library(name)
  endforeach
else
  fetch_sources += files('../posix/system_calls.c', '../posix/trust.c')
endif
if platform == 'linux'
  fetch_sources += files('../linux/timer.c')
else
  fetch_sources += files('../libuv/timer.c')
  fetch_deps += libuv_dep
endif
