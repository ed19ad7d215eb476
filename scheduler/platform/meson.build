# A platform is its own folder, and the layers that it shares with other systems.
on_libuv = files(

)
on_posix = files(

)
on_linux = files(
  'linux/alarm.c', 'linux/doorbell.c', 'linux/output.c',
)

platform_sources = on_libuv + on_posix + on_linux
