scheduler_sources = files(
  'brackets.c', 'drive.c', 'embed.c', 'escapes.c', 'host.c', 'lifetime.c', 'poll_phase.c',
  'timers_phase.c', 'turn.c', 'work_left.c',

  'base/arena.c', 'base/error.c', 'base/index.c', 'base/loans.c', 'base/min_heap.c',
  'base/ring.c', 'base/scaled_clock.c', 'base/version.c',

  'core/cleanups.c', 'core/clock.c', 'core/data_slot.c', 'core/guard.c', 'core/limits.c',
  'core/locals.c', 'core/run.c', 'core/stack.c', 'core/timing.c',

  'records/callbacks.c', 'records/ids.c', 'records/slab.c', 'records/wheel.c',

  'queues/chores.c', 'queues/deadlines.c', 'queues/idle.c', 'queues/inputs.c', 'queues/io.c',
  'queues/large_frees.c', 'queues/leftovers.c', 'queues/microtasks.c', 'queues/moved_tasks.c',
  'queues/restart.c', 'queues/sender.c', 'queues/tasks.c', 'queues/timelines.c',

  'frames/display.c', 'frames/host_clock.c', 'frames/next_frame.c', 'frames/rendering.c',
  'frames/requests.c', 'frames/system_frames.c',

  'pacer/costs.c', 'pacer/on_events.c', 'pacer/on_presents.c', 'pacer/pacer.c',
  'pacer/period_meter.c', 'pacer/plan.c', 'pacer/timestamps.c', 'pacer/vsync.c',
  'pacer/vsync_events.c', 'pacer/vsync_search.c',

  'inspect/blame.c', 'inspect/chrome_trace.c', 'inspect/interned.c', 'inspect/json_text.c',
  'inspect/listing.c', 'inspect/names.c', 'inspect/reports.c', 'inspect/stats.c',
  'inspect/tracing.c',

  'checks/checks.c', 'checks/growth.c', 'checks/leaks.c', 'checks/ledger.c', 'checks/mode.c',
  'checks/uses.c',

  'platform/fiber_pool.c',
)

subdir('platform')
