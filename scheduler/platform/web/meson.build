platform_sources += threadless_sources + posix_file_sources + files(
  'at_calls.c', 'browser.c', 'console.c', 'doorbell.c', 'fiber.c', 'files.c', 'pages.c', 'poller.c',
  'process.c', 'system_clock.c',
  '../portable/file_system.c',
)
pages_sources += files('pages.c')
