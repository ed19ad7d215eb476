/* All of the core library but <frameloop/uv.h>. */
#ifndef FRAMELOOP_FRAMELOOP_H
#define FRAMELOOP_FRAMELOOP_H

#include <frameloop/abort.h>
#include <frameloop/async.h>
#include <frameloop/base.h>
#include <frameloop/embed.h>
#include <frameloop/error.h>
#include <frameloop/events.h>
#include <frameloop/extend.h>
#include <frameloop/file_watch.h>
#include <frameloop/files.h>
#include <frameloop/fixed_step.h>
#include <frameloop/frames.h>
#include <frameloop/inspect.h>
#include <frameloop/ipc.h>
#include <frameloop/loop.h>
#include <frameloop/net.h>
#include <frameloop/os_signal.h>
#include <frameloop/process.h>
#include <frameloop/promise.h>
#include <frameloop/result.h>
#include <frameloop/sender.h>
#include <frameloop/source.h>
#include <frameloop/stream.h>
#include <frameloop/tasks.h>
#include <frameloop/tcp.h>
#include <frameloop/timeline.h>
#include <frameloop/timers.h>
#include <frameloop/udp.h>
#include <frameloop/version.h>
#include <frameloop/watch.h>
#include <frameloop/work.h>

#endif
