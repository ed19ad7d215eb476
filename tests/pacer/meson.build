foreach name : ['grid', 'vsync']
  test('pacer-' + name,
    executable(name + '_test', name + '_test.c', 'simulation.c', dependencies: test_support_dep),
    suite: 'pacer',
  )
endforeach
