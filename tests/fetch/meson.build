if not frameloop_fetch_dep.found()
  subdir_done()
endif

fetch_server_deps = [libuv_dep, threads_dep, zlib_dep]
fetch_kit_sources = ['certificate.c', 'connection.c', 'fetching.c', 'peer.c', 'script.c', 'server.c']
if platform == 'windows'
  fetch_kit_sources += 'mbedtls.c'
  fetch_server_deps += dependency('mbedtls', required: get_option('tests'), kwargs: optional)
else
  fetch_kit_sources += 'openssl.c'
  foreach name : ['libcrypto', 'libssl']
    fetch_server_deps += dependency(name, required: get_option('tests'), kwargs: optional)
  endforeach
endif

fetch_test_deps = [frameloop_fetch_dep, test_support_dep] + fetch_server_deps
fetch_kit = static_library('fetch-kit', fetch_kit_sources, dependencies: fetch_test_deps)
foreach name : [
  'requests', 'urls', 'answers', 'redirects', 'resends', 'proxies', 'tls', 'failures', 'lifetime',
  'resolver', 'streams', 'downloads',
]
  program = executable('test-fetch-' + name, name + '.c', name == 'resolver' ? 'names.c' : [],
    dependencies: fetch_test_deps,
    link_with: fetch_kit,
  )
  # Valgrind only imitates the limit on descriptors, and not closely enough for the resolver's.
  test('fetch-' + name, program, suite: ['fetch', name == 'resolver' ? 'no-valgrind' : []], timeout: 60)
endforeach

# Built with its own copy of the library, so that the linker can step in front of malloc.
memory_test = executable('test-fetch-memory', 'memory.c', 'names.c', fetch_sources,
  include_directories: private_includes,
  dependencies: [fetch_test_deps, fetch_deps],
  link_with: fetch_kit,
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc',
)
test('fetch-memory', memory_test, suite: 'fetch', timeout: 60)

# The same, so that the test can say what the system's certificates are.
trust_test = executable('test-fetch-trust', fetch_sources,
  platform == 'windows' ? 'trust_windows.c' : 'trust_posix.c',
  include_directories: private_includes,
  dependencies: [fetch_test_deps, fetch_deps],
  link_with: fetch_kit,
  link_args: '-Wl,--wrap=' + (platform == 'windows' ? '__imp_CertGetCertificateChain' : 'curl_easy_getinfo'),
)
test('fetch-trust', trust_test, suite: 'fetch', timeout: 60)
