escape_ways = {'longjmp': 'by_longjmp.c'}
if have_cpp
  escape_ways += {'throw': 'by_throw.cpp'}
endif

foreach subject : ['from_calls', 'from_runs']
  foreach way, source : escape_ways
    name = '@0@-@1@'.format(way, subject.replace('_', '-'))
    test(name,
      executable('test-' + name, subject + '.c', source,
        c_args: '-DBY_' + way.to_upper(),
        dependencies: test_support_dep,
      ),
      suite: ['escapes', 'core'],
    )
  endforeach
endforeach

# Valgrind and ASan must be told of each change of stacks.
if cc.has_function('makecontext') and get_option('b_sanitize') == 'none'
  test('own-stacks', executable('test-own-stacks', 'own_stacks.c', dependencies: test_support_dep),
    suite: ['escapes', 'core', 'no-valgrind'],
  )
endif
