/* Keeping a function object for the library, as a callback's `void *data`. Private. */
#ifndef FRAMELOOP_CPP_CLOSURE_HPP
#define FRAMELOOP_CPP_CLOSURE_HPP

#include <cstddef>
#include <memory>

#include <frameloop/cpp/error.hpp>

namespace frameloop::detail {

/* Small closures use blocks of one size again and again. A thread keeps its spare blocks until the
 * loop for which it first needed one is destroyed. */
class blocks {
public:
    static constexpr std::size_t size = 64;

    /* `loop` may be null. */
    static void *take(floop *loop)
    {
        spare *block = spares.first;
        if (!block)
            return take_new(loop);
        spares.first = block->next;
        return block;
    }

    static void give(void *block) noexcept
    {
        const std::size_t room = spares.first ? spares.first->room : spares.capacity;
        if (room == 0) {
            ::operator delete(block);
            return;
        }
        spares.first = new (block) spare{spares.first, room - 1};
    }

private:
    static constexpr std::size_t most_spares = 65536;

    struct spare {
        spare *next;
        std::size_t room; /* for more on top of it */
    };

    struct list {
        spare *first;
        std::size_t capacity; /* It is 0 unless a loop's end will free the spares. */
    };

    static inline thread_local list spares;

    static void free_spares(floop *, void *) noexcept
    {
        for (spare *block = std::exchange(spares, list{}).first; block;)
            ::operator delete(std::exchange(block, block->next));
    }

    FRAMELOOP_RARE static void *take_new(floop *loop)
    {
        if (loop && spares.capacity == 0) {
            floop_registration watcher{};
            watcher.name = "(spare closures)";
            watcher.ended = free_spares;
            if (floop_keep_alive(loop, floop_register(loop, &watcher), false) == 0)
                spares.capacity = most_spares;
        }
        return ::operator new(size);
    }
};

template <class Fn> struct closure {
    Fn fn;
    std::size_t holders = 1;

    static constexpr bool is_small() noexcept
    {
        return sizeof(closure) <= blocks::size &&
               alignof(closure) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__;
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

template <class Fn> FRAMELOOP_THIN closure_hold<Fn> enclose(floop *loop, Fn &fn)
{
    refuse_null(fn);
    if constexpr (closure<Fn>::is_small()) {
        owner<void, blocks::give> block(blocks::take(loop));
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
        refuse_null(fn);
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
template <class Fn, class... Args> auto call(Fn &fn, [[maybe_unused]] Args &&...args)
{
    if constexpr (std::is_invocable_v<Fn &, Args...>) {
        return fn(std::forward<Args>(args)...);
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
    explicit reference(Object *borrowed) : object_(borrowed ? check(Retain(borrowed)) : nullptr) {}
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
        : token_(promise_reference::adopt(check(floop_promise_create(loop))))
    {
    }

    floop *get() const noexcept { return floop_promise_loop(token_.get()); }

private:
    promise_reference token_;
};

} // namespace frameloop::detail

#endif
