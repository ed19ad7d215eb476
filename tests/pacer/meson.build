foreach name : ['cap', 'events', 'grid', 'memory', 'shares', 'sweep', 'vsync']
  test('pacer-' + name,
    executable(name + '_test', name + '_test.c', 'simulation.c', dependencies: test_support_dep),
    suite: name == 'sweep' ? ['pacer', 'no-valgrind'] : 'pacer',
    timeout: 120,
  )
endforeach
