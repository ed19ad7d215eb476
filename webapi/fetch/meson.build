fetch_sources = files(
  'admission.c', 'body.c', 'fetch.c', 'request.c', 'response.c',
  'streaming/body_stream.c', 'streaming/download.c',
  (platform == 'windows' ? 'windows' : 'posix') / 'paths.c',
)
fetch_deps = []

if platform == 'web'
  fetch_sources += files('web/browser_fetch.c', 'web/exchange.c', 'web/queue.c')
else
  zlib_dep = dependency('zlib', required: get_option('fetch'), kwargs: optional)
  if not zlib_dep.found()
    subdir_done()
  endif
  subdir('libcurl')
endif

libraries += {
  'name': 'frameloop-fetch',
  'description': 'HTTP and HTTPS for frameloop, on ' + (platform == 'web' ? 'the browser' : 'libcurl'),
  'folders': ['webapi/fetch'],
  'sources': fetch_sources,
  'public': [],
  'private': fetch_deps,
}
