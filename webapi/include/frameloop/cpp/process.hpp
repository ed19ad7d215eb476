/* Child processes. <frameloop/process.h> has their rules. */
#ifndef FRAMELOOP_CPP_PROCESS_HPP
#define FRAMELOOP_CPP_PROCESS_HPP

#include <frameloop/cpp/stream.hpp>

namespace frameloop {

struct process_options {
    optional_text directory = {};
    string_list environment = {};
    bool clear_environment = false;
    floop_stdio input = FLOOP_STDIO_DEFAULT;
    floop_stdio output = FLOOP_STDIO_DEFAULT;
    floop_stdio errors = FLOOP_STDIO_DEFAULT;
    optional_text input_bytes = {};
    std::size_t max_output = 0;
    abort_signal signal = {};
    duration grace = 0;
    bool group = false;
    bool kill_leftovers = false;
    bool detached = false;
};

namespace detail {

inline floop_process_options plain(const process_options &options) noexcept
{
    floop_process_options made{};
    made.directory = options.directory.get();
    made.environment = options.environment.get();
    made.clear_environment = options.clear_environment;
    made.input = options.input;
    made.output = options.output;
    made.errors = options.errors;
    made.input_bytes = options.input_bytes.get();
    made.input_size = options.input_bytes.size();
    made.max_output = options.max_output;
    made.signal = options.signal.get();
    made.grace_ms = options.grace.ms();
    made.group = options.group;
    made.kill_leftovers = options.kill_leftovers;
    made.detached = options.detached;
    return made;
}

} // namespace detail

/* A child that spawn has started. Dropping this leaves it running. */
struct child {
    frameloop::id id; /* Cancelling it kills the child. */
    int pid = 0;
    stream input, output, errors; /* Each is empty unless it is a pipe or a socket. */
    promise<held<floop_exit>> exit;

    /* Returns false if the child has ended already. */
    bool kill(int signal_number) const
    {
        return id && detail::is_current(floop_kill(id.loop(), id.get(), signal_number));
    }
};

/* Throws if the program cannot be started, or its signal has aborted. */
inline child spawn(floop *loop, const string_list &arguments, const process_options &options = {})
{
    const floop_process_options plain = detail::plain(options);
    floop_child started{};
    auto exit =
        detail::promise_of<held<floop_exit>>(floop_spawn, loop, arguments.get(), &plain, &started);
    if (!started.id) {
        exit.catch_error([] {});
        exit.result().error().rethrow();
    }
    return {{loop, started.id},     started.pid,    {loop, started.input}, {loop, started.output},
            {loop, started.errors}, std::move(exit)};
}

inline promise<held<floop_exit>> run_command(floop *loop, const string_list &arguments,
                                             const process_options &options = {})
{
    const floop_process_options plain = detail::plain(options);
    return detail::promise_of<held<floop_exit>>(floop_run_command, loop, arguments.get(), &plain);
}

} // namespace frameloop

#endif
