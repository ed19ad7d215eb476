foreach name, programs : {'steps': 'tutorial_steps', 'porting': 'porting_stages'}
  test('tutorial-' + name, on_x11_display,
    args: ['--managed', files(name + '_test.py'), get_variable(programs, disabler())],
    kwargs: with_server + {'suite': ['docs', 'no-valgrind']},
  )
endforeach
test('tutorial-page', find_program('page_test.py'), kwargs: docs_test)
