fetch_sources = files(
  'alarm_linux.c', 'body.c', 'client.c', 'failure.c', 'fetch.c', 'headers.c', 'line.c',
  'request.c', 'response.c', 'transfer.c',
)

libraries += {
  'name': 'frameloop-fetch',
  'description': 'HTTP and HTTPS for frameloop, on libcurl',
  'folders': ['webapi/fetch'],
  'sources': fetch_sources,
  'public': [],
  'private': [curl_dep],
}
