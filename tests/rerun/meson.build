if not is_variable('floop_rerun')
  subdir_done()
endif

test('rerun-output',
  executable('test-rerun-output', 'output_test.cpp', dependencies: [rerun_output_dep, cmocka_dep]),
  suite: 'rerun',
)

foreach part : ['saves', 'own-files', 'input', 'idle']
  test('rerun-' + part, find_program('../display/on-x11-display'),
    args: ['--managed', files('rerun-demo'), floop_rerun, part],
    env: {'PLATFORM': platform},
    suite: ['rerun', 'no-valgrind'],
    timeout: 180,
    # A watch also wakes for the neighbours of its folder, which other tests keep making.
    is_parallel: part != 'idle',
  )
endforeach
