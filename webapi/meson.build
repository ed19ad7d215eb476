webapi_sources = files(
  'create.c', 'cxx_support.c',

  'timers/fixed_step.c', 'timers/post_task.c', 'timers/run_task.c', 'timers/task_options.c',
  'timers/timeline.c', 'timers/timers.c', 'timers/waits.c',

  'promise/async.c', 'promise/borrowing.c', 'promise/combinators.c', 'promise/promise.c',
  'promise/promise_calls.c', 'promise/promise_store.c', 'promise/result.c', 'promise/retaining.c',
  'promise/then.c', 'promise/unhandled.c', 'promise/unwanted.c',

  'events/abort.c', 'events/abort_calls.c', 'events/events.c', 'events/next_event.c',
  'events/operation.c', 'events/priority.c', 'events/steps.c',

  'io/growing_bytes.c', 'io/litter.c', 'io/pool_job.c', 'io/request.c', 'io/source.c', 'io/work.c',

  'stream/add_on.c', 'stream/calls.c', 'stream/copy.c', 'stream/endings.c', 'stream/reading.c',
  'stream/receive_buffer.c', 'stream/stream.c', 'stream/unread.c', 'stream/unsent.c',
  'stream/writing.c',

  'fs/change_entries.c', 'fs/file_info.c', 'fs/file_job.c', 'fs/file_reader.c', 'fs/file_stream.c',
  'fs/read_chunks.c', 'fs/read_file.c', 'fs/read_turns.c', 'fs/write_file.c',
)

channel_sources = files('stream/channel_stream.c', 'stream/standard.c')

# The web has refusals.c in place of the next two lists.
watch_sources = files(
  'io/os_signal.c', 'io/watch_descriptor.c',

  'watch/forest.c', 'watch/name_queue.c', 'watch/node.c', 'watch/route.c', 'watch/skip.c',
  'watch/tree.c', 'watch/tree_reports.c', 'watch/watch_file.c', 'watch/watch_tree.c',
)

net_sources = files(
  'net/address.c', 'net/ipc.c', 'net/lookup.c', 'net/resolver.c', 'net/server.c', 'net/socket.c',
  'net/tcp_connect.c', 'net/tcp_socket.c', 'net/udp.c', 'net/uv.c',

  'process/command.c', 'process/process.c', 'process/run_command.c', 'process/spawn.c',
)

system_sources = channel_sources + (platform == 'web' ? files('refusals.c') : watch_sources + net_sources)
