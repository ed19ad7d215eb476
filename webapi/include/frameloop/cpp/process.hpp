/* Child processes. <frameloop/process.h> has their rules. */
#ifndef FRAMELOOP_CPP_PROCESS_HPP
#define FRAMELOOP_CPP_PROCESS_HPP

#include <frameloop/cpp/stream.hpp>

namespace frameloop {

/* A child that spawn has started. Dropping this leaves it running. */
struct child {
    frameloop::id id; /* Cancelling it kills the child. */
    int pid = 0;
    stream input, output, errors; /* Each is empty unless it is a pipe or a socket. */
    promise<held<floop_exit>> exit;

    /* Returns false if the child has ended already. */
    bool kill(int signal_number) const
    {
        const int code = id ? floop_kill(id.loop(), id.get(), signal_number) : FLOOP_ESTALE;
        return code != FLOOP_ESTALE && checked(code) == 0;
    }
};

/* Throws if the program cannot be started, or its signal has aborted. */
inline child spawn(floop *loop, const string_list &arguments,
                   const floop_process_options &options = {})
{
    floop_child started{};
    auto exit = detail::promise_of<held<floop_exit>>(floop_spawn, loop, arguments.get(), &options,
                                                     &started);
    if (!started.id) {
        exit.catch_error([] {});
        exit.result().error().rethrow();
    }
    return {{loop, started.id},     started.pid,    {loop, started.input}, {loop, started.output},
            {loop, started.errors}, std::move(exit)};
}

inline promise<held<floop_exit>> run_command(floop *loop, const string_list &arguments,
                                             const floop_process_options &options = {})
{
    return detail::promise_of<held<floop_exit>>(floop_run_command, loop, arguments.get(), &options);
}

} // namespace frameloop

#endif
