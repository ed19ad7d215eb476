test('web-in-node',
  executable('test-in-node', 'files.c', 'refusals.c', '../io/kit.c',
    '../streams/file.c',
    include_directories: include_directories('../io'),
    dependencies: test_support_dep,
  ),
  timeout: 300, suite: 'web',
)

# Emscripten writes different JavaScript for each of these.
foreach name, options : {'checked': ['-O0', '-sASSERTIONS=2'], 'minified': ['-O3']}
  program = executable('test-link-' + name, 'any_link.c',
    link_args: [options, '-sASYNCIFY', '-sEXIT_RUNTIME', '-sSINGLE_FILE'],
    dependencies: frameloop_dep,
  )
  test('web-link-' + name, find_program('sh'),
    args: ['-c', 'said=$(node "$0" 2>&1); status=$?; echo "$said"; [ "$status$said" = 7 ]', program.full_path()],
    depends: program, suite: 'web',
  )
endforeach

in_chromium = find_program('in_chromium.py')
programs = {
  'in-page': executable('test-in-page', 'canvas.c', 'fetch.c', 'frames.c',
    dependencies: [test_support_dep, frameloop_sdl2_dep, frameloop_fetch_dep],
  ),
  'without-asyncify': executable('test-without-asyncify', 'without_asyncify.c',
    dependencies: frameloop_dep,
  ),
}
# Given a program as an argument, Meson would put Node in front of it.
foreach name, program : programs
  test('web-' + name, in_chromium, args: program.full_path(), depends: program,
    timeout: 300, suite: 'web',
  )
endforeach

test('web-installed', find_program('installed.sh'),
  args: [meson.project_build_root(), meson.get_external_property('pkg_config_libdir')],
  depends: library_targets, timeout: 300, suite: 'web',
)

if is_variable('web_sites')
  test('web-demos', find_program('demos_test.py'), args: [web_sites['square'], web_sites['compare']],
    timeout: 300, suite: 'web',
  )
endif
