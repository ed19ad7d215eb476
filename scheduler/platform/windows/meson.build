platform_sources += files(
  'alarm.c', 'channel.c', 'crashes.c', 'descriptors.c', 'doorbell.c', 'errors.c', 'fiber.c',
  'lookout.c', 'output.c', 'pages.c', 'process.c', 'signal_hooks.c', 'socket_calls.c',
  'socket_channel.c', 'system_clock.c', 'thread_stack.c', 'threads.c', 'wide.c',
)
pages_sources += files('pages.c')
foreach name : ['user32', 'ws2_32']
  platform_deps += cc.find_library(name)
endforeach

subdir('files')
subdir('streams')
