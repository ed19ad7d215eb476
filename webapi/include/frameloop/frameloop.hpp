/* frameloop for C++17: the C library with lambdas, handles and typed promises. With C++20 a promise
 * also works with co_await. It schedules nothing by itself, so the order is the same as in C.
 *
 *     frameloop::loop loop;
 *     loop.set_timeout([&] { score.save(); }, 100ms);
 *     loop.run();
 *
 * A call here is the C call of the same name, whose header has its rules. What differs:
 *
 *   - A call that fails throws frameloop::error. Without exceptions it prints that and aborts.
 *   - A callback is any function object. It is moved in, and destroyed once it cannot run again. It
 *     may leave out its parameters.
 *   - An exception from a callback rejects the callback's promise. If there is none, it is reported
 *     as an unhandled rejection, and the loop goes on.
 *   - Nothing is borrowed: a handle keeps what it names, and may outlive the loop. An id, a
 *     source or a stream is only a value, and must not be used once the loop is gone.
 *   - An options struct has the C struct's fields and defaults, and keeps its signal and strings. A
 *     time is a duration, and has no `_ms` in its name.
 *   - A callback is named after the file and line of the call, unless the last argument names it.
 *
 * `get` gives the C object behind a handle, and a loop converts to `floop *`. */
#ifndef FRAMELOOP_FRAMELOOP_HPP
#define FRAMELOOP_FRAMELOOP_HPP

#if __cplusplus < 201703L && (!defined(_MSVC_LANG) || _MSVC_LANG < 201703L)
#error "<frameloop/frameloop.hpp> needs C++17 or later"
#endif

#include <frameloop/cpp/combinators.hpp>
#include <frameloop/cpp/extend.hpp>
#include <frameloop/cpp/files.hpp>
#include <frameloop/cpp/loop.hpp>
#include <frameloop/cpp/net.hpp>
#include <frameloop/cpp/process.hpp>
#include <frameloop/cpp/sender.hpp>
#include <frameloop/cpp/timeline.hpp>
#if defined(__cpp_impl_coroutine) && __has_include(<coroutine>)
#include <frameloop/cpp/coroutine.hpp>
#endif

#endif
