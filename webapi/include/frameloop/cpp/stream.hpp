/* Streams. <frameloop/stream.h> has their events and rules. */
#ifndef FRAMELOOP_CPP_STREAM_HPP
#define FRAMELOOP_CPP_STREAM_HPP

#include <frameloop/cpp/events.hpp>

namespace frameloop {

/* Bytes and what keeps them alive, for a write that makes no copy. */
class shared_bytes {
public:
    explicit shared_bytes(const bytes &all) : view_(all), owner_(all.get()) {}

    /* Bytes that lie in a struct of the library's, such as a response's body. */
    template <class T>
    explicit shared_bytes(std::string_view view, const held<T> &owner)
        : view_(view), owner_(detail::carrier<held<T>>::write(owner))
    {
    }

    /* Bytes that any other value keeps alive. */
    explicit shared_bytes(std::string_view view, value owner)
        : view_(view), owner_(std::move(owner))
    {
    }

    /* These take the container over. */
    explicit shared_bytes(std::string &&text) { take(std::move(text)); }
    template <class T> explicit shared_bytes(std::vector<T> &&items) { take(std::move(items)); }

    std::string_view view() const noexcept { return view_; }
    const floop_result &owner() const noexcept { return owner_.get(); }

private:
    template <class Container> void take(Container container)
    {
        using item = typename Container::value_type;
        static_assert(std::is_trivially_copyable_v<item>, "the items must be plain data");
        owner_ = value(detail::boxed<Container>::write(std::move(container)));
        if (owner().error)
            error(owner()).rethrow();
        const auto &kept = *static_cast<const Container *>(owner().pointer);
        view_ = {reinterpret_cast<const char *>(kept.data()), kept.size() * sizeof(item)};
    }

    std::string_view view_;
    value owner_;
};

class stream : public source {
public:
    using source::source;

    static stream open(floop *loop, floop_descriptor fd)
    {
        return {loop, checked(floop_stream_open(loop, fd))};
    }

    void write(std::string_view text) const
    {
        checked(floop_stream_write(loop(), get(), text.data(), text.size()));
    }

    void write(const shared_bytes &shared) const
    {
        checked(floop_stream_write_shared(loop(), get(), shared.view().data(), shared.view().size(),
                                          shared.owner()));
    }

    std::size_t queued() const noexcept { return floop_stream_queued(loop(), get()); }

    promise<> flush(const abort_signal &signal = {}) const
    {
        return detail::promise_of<void>(floop_stream_flush, loop(), get(), signal.get());
    }

    /* The bytes are empty at the end. */
    promise<bytes> read(const abort_signal &signal = {}) const
    {
        return detail::promise_of<bytes>(floop_stream_read, loop(), get(), signal.get());
    }

    /* There is no line at the end. */
    promise<std::optional<std::string>> read_line(const abort_signal &signal = {}) const
    {
        return detail::promise_of<std::optional<std::string>>(floop_stream_read_line, loop(), get(),
                                                              signal.get());
    }

    promise<std::uint64_t> copy(const stream &to, const abort_signal &signal = {}) const
    {
        return detail::promise_of<std::uint64_t>(floop_stream_copy, loop(), get(), to.get(),
                                                 signal.get());
    }

    void pause(bool paused) const { checked(floop_stream_pause(loop(), get(), paused)); }
    void end() const { checked(floop_stream_end(loop(), get())); }
    promise<> finish(const abort_signal &signal = {}) const
    {
        return detail::promise_of<void>(floop_stream_finish, loop(), get(), signal.get());
    }
    void destroy() const { checked(floop_stream_destroy(loop(), get())); }
    void set_half_open(bool half_open) const
    {
        checked(floop_stream_set_half_open(loop(), get(), half_open));
    }
};

/* floop_stdin, floop_stdout and floop_stderr. The short names are macros of the C library. */
inline stream standard_input(floop *loop)
{
    return {loop, checked(floop_stdin(loop))};
}
inline stream standard_output(floop *loop)
{
    return {loop, checked(floop_stdout(loop))};
}
inline stream standard_error(floop *loop)
{
    return {loop, checked(floop_stderr(loop))};
}

} // namespace frameloop

#endif
