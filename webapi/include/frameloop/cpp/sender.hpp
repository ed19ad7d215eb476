/* How another thread reaches a loop. <frameloop/sender.h> has the rules. */
#ifndef FRAMELOOP_CPP_SENDER_HPP
#define FRAMELOOP_CPP_SENDER_HPP

#include <frameloop/cpp/id.hpp>

namespace frameloop {

/* Make it on the loop's thread. Any thread may copy it, use it and drop it. It keeps the loop alive
 * until the last copy is gone. */
class sender {
public:
    explicit sender(floop *loop)
        : loop_(loop), held_(reference::adopt(checked(floop_sender_create(loop))))
    {
    }

    /* `fn` runs and is destroyed on the loop's thread. Returns false once the sender is closed, and
     * throws FLOOP_ELIMIT while the queue is full. */
    template <class Fn> bool send(Fn fn, name called = name::here()) const
    {
        bool is_sent = false;
        detail::add_owned(fn, [&](floop_fn *run, void *data, floop_release_fn *release) {
            is_sent =
                detail::is_taken(floop_send_named(get(), called.get(), run, data, release) == 0);
            return is_sent;
        });
        return is_sent;
    }

    frameloop::id id() const noexcept { return {loop_, floop_sender_id(get())}; }
    floop_sender *get() const noexcept { return held_.get(); }

private:
    using reference = detail::reference<floop_sender, floop_sender_retain, floop_sender_release>;

    floop *loop_;
    reference held_;
};

} // namespace frameloop

#endif
