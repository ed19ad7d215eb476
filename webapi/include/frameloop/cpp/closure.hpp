/* Keeping a function object for the library, as a callback's `void *data`. Private. */
#ifndef FRAMELOOP_CPP_CLOSURE_HPP
#define FRAMELOOP_CPP_CLOSURE_HPP

#include <cstddef>
#include <functional>
#include <memory>

#include <frameloop/cpp/error.hpp>
#include <frameloop/cxx_support.h>

namespace frameloop::detail {

/* Small closures use blocks of one size again and again. The library makes and frees them, and
 * keeps each thread's spares. */
class blocks {
public:
    static constexpr std::size_t size = FLOOP_CXX_BLOCK_SIZE;

    static void *take()
    {
        floop_cxx_block *block = thread->spares;
        if (!block)
            return take_first();
        thread->spares = block->next;
        return block;
    }

    static void give(void *block) noexcept
    {
        if (!try_to_keep(block))
            keep_or_free(block);
    }

private:
    /* Until a thread has asked the library, it has this, which gives and takes nothing. */
    static inline floop_cxx_thread unknown;
    static inline thread_local floop_cxx_thread *thread = &unknown;

    static bool try_to_keep(void *block) noexcept
    {
        floop_cxx_thread &own = *thread;
        const std::size_t room = own.spares ? own.spares->room : own.most_spares;
        if (room > 0)
            own.spares = new (block) floop_cxx_block{own.spares, room - 1};
        return room > 0;
    }

    FRAMELOOP_RARE static void keep_or_free(void *block) noexcept
    {
        thread = floop_cxx_this_thread();
        if (!try_to_keep(block))
            floop_cxx_free_block(block);
    }

    FRAMELOOP_RARE static void *take_first()
    {
        thread = floop_cxx_this_thread();
        if (floop_cxx_block *spare = thread->spares)
            return std::exchange(thread->spares, spare->next);
        void *block = floop_cxx_allocate_block();
        if (!block)
            error(FLOOP_ENOMEM, "out of memory for a callback").rethrow();
        return block;
    }
};

template <class Fn> struct closure {
    Fn fn;
    std::size_t holders = 1;

    static constexpr bool is_small() noexcept
    {
        const bool is_aligned = alignof(closure) <= alignof(std::max_align_t);
        return is_aligned && sizeof(closure) <= blocks::size;
    }

    static Fn &of(void *data) noexcept { return static_cast<closure *>(data)->fn; }

    static void release(void *data) noexcept
    {
        if (--static_cast<closure *>(data)->holders == 0)
            destroy(data);
    }

    /* The same, where there is sure to be one holder. */
    static void destroy(void *data) noexcept
    {
        auto *self = static_cast<closure *>(data);
        if constexpr (is_small()) {
            self->~closure();
            blocks::give(self);
        } else {
            delete self;
        }
    }
};

template <class Object, void Release(Object *)> struct releasing {
    void operator()(Object *object) const noexcept { Release(object); }
};

/* The one owner of a C object. */
template <class Object, void Release(Object *)>
using owner = std::unique_ptr<Object, releasing<Object, Release>>;

/* A hold on a closure that the library has not taken over. */
template <class Fn> using closure_hold = owner<void, closure<Fn>::release>;

/* Becomes one more holder of a closure. */
template <class Fn> closure_hold<Fn> hold(void *data) noexcept
{
    static_cast<closure<Fn> *>(data)->holders++;
    return closure_hold<Fn>(data);
}

template <class Fn> void refuse_null(const Fn &fn)
{
    if constexpr (std::is_pointer_v<Fn>) {
        if (!fn)
            error(FLOOP_EINVAL, "the callback is null").rethrow();
    }
}

template <class Fn> FRAMELOOP_THIN closure_hold<Fn> enclose(Fn &fn)
{
    detail::refuse_null(fn);
    /* NOLINTNEXTLINE(bugprone-branch-clone): the check mistakes a discarded branch. */
    if constexpr (closure<Fn>::is_small()) {
        owner<void, blocks::give> block(blocks::take());
        new (block.get()) closure<Fn>{std::move(fn)};
        return closure_hold<Fn>(block.release());
    } else {
        return closure_hold<Fn>(new closure<Fn>{std::move(fn)});
    }
}

/* A function object that fits in the pointer itself, and runs once, needs no memory at all. */
template <class Fn> struct packed {
    static constexpr bool fits = std::is_trivially_copyable_v<Fn> && sizeof(Fn) <= sizeof(void *);

    static void *pack(const Fn &fn)
    {
        detail::refuse_null(fn);
        void *data = nullptr;
        if constexpr (!std::is_empty_v<Fn>)
            std::memcpy(&data, std::addressof(fn), sizeof fn);
        return data;
    }

    explicit packed(void *data) noexcept { std::memcpy(storage, &data, sizeof data); }
    Fn &fn() noexcept { return *std::launder(reinterpret_cast<Fn *>(storage)); }

    alignas(void *) unsigned char storage[sizeof(void *)];
};

/* Calls `fn` with the arguments, or with none if it takes none. */
template <class Fn, class... Args> decltype(auto) call(Fn &fn, [[maybe_unused]] Args &&...args)
{
    if constexpr (std::is_invocable_v<Fn &, Args...>) {
        return std::invoke(fn, std::forward<Args>(args)...);
    } else {
        static_assert(std::is_invocable_v<Fn &>,
                      "the callback must take the parameters that this call gives it, or none");
        return fn();
    }
}

/* Ends the loans that C calls make during its life, since handles keep what they need. So a C++
 * async function stays flat in memory, however long it runs. */
class borrowing {
public:
    explicit borrowing(floop *loop) noexcept
        : loop_(loop), mark_(loop ? floop_mark_borrowed(loop) : SIZE_MAX)
    {
    }
    borrowing(const borrowing &) = delete;
    borrowing &operator=(const borrowing &) = delete;
    ~borrowing()
    {
        if (mark_ != SIZE_MAX)
            floop_release_since(loop_, mark_);
    }

private:
    floop *loop_;
    floop_mark mark_;
};

/* A counted reference to a C object. It may be empty. */
template <class Object, Object *Retain(Object *), void Release(Object *)> class reference {
public:
    reference() noexcept = default;
    explicit reference(Object *borrowed) : object_(borrowed ? checked(Retain(borrowed)) : nullptr)
    {
    }
    reference(const reference &other) : reference(other.object_) {}
    reference(reference &&other) noexcept : object_(other.release()) {}
    ~reference()
    {
        if (object_)
            Release(object_);
    }

    reference &operator=(reference other) noexcept
    {
        std::swap(object_, other.object_);
        return *this;
    }

    static reference adopt(Object *owned) noexcept
    {
        reference made;
        made.object_ = owned;
        return made;
    }

    Object *get() const noexcept { return object_; }
    Object *release() noexcept { return std::exchange(object_, nullptr); }

private:
    Object *object_ = nullptr;
};

using promise_reference = reference<floop_promise, floop_promise_retain, floop_promise_release>;

/* A pointer to a loop that becomes null when the loop is destroyed, as a promise's does. */
class loop_link {
public:
    loop_link() noexcept = default;
    explicit loop_link(floop *loop)
        : token_(promise_reference::adopt(checked(floop_promise_create(loop))))
    {
    }

    floop *get() const noexcept { return floop_promise_loop(token_.get()); }

private:
    promise_reference token_;
};

} // namespace frameloop::detail

#endif
