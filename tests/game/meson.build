test('fixed step', executable('fixed_step_test', 'fixed_step_test.c', dependencies: test_support_dep),
  suite: 'game',
  timeout: 120,
)
