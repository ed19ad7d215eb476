fetch_sources = files(
  'admission.c', 'body.c', 'client.c', 'failure.c', 'fetch.c', 'headers.c', 'request.c',
  'response.c', 'transfer.c',
)
# Each system's folder implements socket_watcher.h and system_calls.h.
fetch_sources += files('linux/socket_watcher.c', 'linux/system_calls.c')

libraries += {
  'name': 'frameloop-fetch',
  'description': 'HTTP and HTTPS for frameloop, on libcurl',
  'folders': ['webapi/fetch'],
  'sources': fetch_sources,
  'public': [],
  'private': [curl_dep],
}
