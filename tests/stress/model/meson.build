model = files(
  'main.c', 'generate.c', 'print.c', 'play.c',
  'library.c', 'library_add_ons.c', 'library_bulk.c', 'library_host.c', 'library_lines.c',
  'library_promises.c', 'library_signals.c',
  'reference.c', 'reference_add_ons.c', 'reference_frames.c', 'reference_idle.c',
  'reference_lines.c', 'reference_microtasks.c', 'reference_priorities.c', 'reference_promise.c',
  'reference_promise_ops.c', 'reference_queues.c', 'reference_signals.c', 'reference_timers.c',
  'reference_turn.c',
)
test('model',
  executable('floop-model', model, 'world_virtual.c', dependencies: counted_core_dep),
  suite: 'stress', timeout: 300,
)
test('model-on-fake',
  executable('floop-model-on-fake', model, 'world_fake.c', dependencies: [counted_fake_core_dep, test_kit_dep]),
  suite: 'stress', timeout: 300,
)
