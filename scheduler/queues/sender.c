/* Senders: a ring of posts, and the wake-up that goes with it. */
#include <stdlib.h>

#include <frameloop/sender.h>

#include "scheduler/base/ring.h"
#include "scheduler/platform/process.h"
#include "scheduler/platform/waker.h"
#include "scheduler/queues/io.h"

struct floop_sender {
    atomic_bool needs_wake; /* The loop has found the ring empty. */
    atomic_bool abandoned;  /* The program has released its last reference. */
    atomic_size_t references;
    atomic_int owners; /* The program counts as one owner, and the loop as another. */
    floop *loop;
    floop_id id;
    struct callback source; /* the id's record, until the sender is closed */
    struct ring ring;
    struct waker *waker;
    bool closed;
};

static void disown(void *self)
{
    floop_sender *sender = self;
    if (atomic_fetch_sub(&sender->owners, 1) > 1)
        return;
    if (sender->waker)
        waker_free(sender->waker);
    ring_free(&sender->ring);
    object_free(sender);
}

static NEVER_INLINE void wait_for_post(floop_sender *sender)
{
    /* Either a sending thread sees this flag, or we see its claim on the ring. */
    atomic_store(&sender->needs_wake, true);
    const bool abandoned = atomic_load(&sender->abandoned);
    if (!ring_is_empty(&sender->ring))
        waker_wake(sender->waker);
    else if (abandoned)
        floop_cancel(sender->loop, sender->id);
}

static ALWAYS_INLINE void queue_next_post(floop_sender *sender)
{
    const struct post *next = ring_peek(&sender->ring);
    sender->source.record->extras->name = next ? name_or_default(next->name) : "sender";
    if (next)
        io_queue(sender->loop, sender->source, PLACE_POLL);
    else
        wait_for_post(sender);
}

static void on_wake(void *sender)
{
    queue_next_post(sender);
}

static void release_post(floop *loop, void *state)
{
    const struct post *post = state;
    guard_release(loop, post->release, post->data);
}

static NEVER_INLINE void run_owned_post(floop *loop, struct post post)
{
    void *cleanup = cleanup_push(loop, release_post, &post);
    post.fn(loop, post.data);
    cleanup_finish(loop, release_post, cleanup);
}

/* Each post is a task of its own. The sender stays allocated even if the post closes it, since its
 * waker finishes closing only in a later poll. */
static void run_post(floop *loop, void *self)
{
    floop_sender *sender = self;
    const struct post post = ring_pop(&sender->ring);
    if (post.release)
        run_owned_post(loop, post);
    else
        post.fn(loop, post.data);
    if (!sender->closed)
        queue_next_post(sender);
}

static void close_sender(floop *loop, void *self)
{
    floop_sender *sender = self;
    ring_close(&sender->ring);
    sender->closed = true;
    while (!ring_is_empty(&sender->ring)) {
        if (!ring_peek(&sender->ring)) {
            thread_yield();
            continue;
        }
        const struct post dropped = ring_pop(&sender->ring);
        guard_release(loop, dropped.release, dropped.data);
    }
    if (sender->waker)
        waker_close(sender->waker, disown);
}

floop_sender *floop_sender_create(floop *loop)
{
    if (guard_admit(loop, __func__))
        return NULL;
    floop_sender *sender = object_new(sizeof *sender, OBJECT_SENDER, loop, __func__);
    if (!sender) {
        fail_no_memory(__func__);
        return NULL;
    }
    *sender = (floop_sender){.needs_wake = true, .references = 1, .owners = 1, .loop = loop};
    const struct io_source source = {KIND_WATCH, "sender", run_post, close_sender, sender, NULL};
    if (ring_init(&sender->ring, loop->limits.of[FLOOP_LIMIT_SENDER_QUEUE]))
        sender->id = io_open(loop, &source, __func__);
    else
        fail_no_memory(__func__);
    if (!sender->id) {
        disown(sender);
        return NULL;
    }
    sender->source = callback_find(loop, sender->id);
    sender->waker = waker_open(io_poller(loop), on_wake, sender);
    if (!sender->waker) {
        floop_cancel(loop, sender->id);
        disown(sender);
        fail_no_memory(__func__);
        return NULL;
    }
    atomic_fetch_add(&sender->owners, 1);
    return sender;
}

/* The loop holds a sender for a while after the program's last release. */
static bool is_released(const floop_sender *sender, const char *call)
{
    return checks_are_on() && (ledger_refuses(sender, OBJECT_SENDER, call) ||
                               (atomic_load(&sender->references) == 0 &&
                                ledger_fail(sender, call, "the sender has been released already")));
}

floop_sender *floop_sender_retain(floop_sender *sender)
{
    if (!sender || is_released(sender, __func__))
        return NULL;
    atomic_fetch_add(&sender->references, 1);
    return sender;
}

void floop_sender_release(floop_sender *sender)
{
    if (!sender || is_released(sender, __func__))
        return;
    size_t held = atomic_load(&sender->references);
    while (held > 0 && !atomic_compare_exchange_weak(&sender->references, &held, held - 1))
        continue;
    if (held == 0)
        floop_fail(FLOOP_EINVAL, "%s: the sender has been released already", __func__);
    if (held != 1)
        return;
    atomic_store(&sender->abandoned, true);
    waker_wake(sender->waker);
    disown(sender);
}

floop_id floop_sender_id(const floop_sender *sender)
{
    if (sender)
        return is_released(sender, __func__) ? 0 : sender->id;
    fail_null(__func__, "sender");
    return 0;
}

int floop_send_named(floop_sender *sender, const char *name, floop_fn *fn, void *data,
                     floop_release_fn *release)
{
    static const char call[] = "floop_send";
    if (!sender || !fn)
        return fail_null(call, sender ? "callback" : "sender");
    if (is_released(sender, call))
        return FLOOP_EINVAL;
    switch (ring_push(&sender->ring, &(struct post){fn, data, name, release})) {
    case RING_FULL:
        return floop_fail(FLOOP_ELIMIT,
                          "%s: past the limit of %zu waiting posts (FLOOP_LIMIT_SENDER_QUEUE)",
                          call, sender->ring.capacity);
    case RING_CLOSED:
        return floop_fail(FLOOP_ECANCELED, "%s: the sender is closed, or its loop destroyed", call);
    case RING_ACCEPTED:
        break;
    }
    if (atomic_load(&sender->needs_wake) && atomic_exchange(&sender->needs_wake, false))
        waker_wake(sender->waker);
    return 0;
}

int(floop_send)(floop_sender *sender, floop_fn *fn, void *data)
{
    return floop_send_named(sender, NULL, fn, data, NULL);
}

int(floop_send_owned)(floop_sender *sender, floop_fn *fn, void *data, floop_release_fn *release)
{
    return floop_send_named(sender, NULL, fn, data, release);
}
