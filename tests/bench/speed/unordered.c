/* libev's ev_feed_event does less than a task does: it runs the newest callback first, and serves
 * no timer or I/O until none is left. It is shown beside our tasks, as the price of our order. */
#include <ev.h>
#include <stdlib.h>

#include "ours.h"

enum {
    COUNT = 1000000
};

static size_t done;

static void on_fed(struct ev_loop *loop, ev_check *watcher, int events)
{
    done++;
}

static void on_fed_link(struct ev_loop *loop, ev_check *watcher, int events)
{
    if (++done < COUNT)
        ev_feed_event(loop, watcher, EV_CUSTOM);
}

static void on_link(floop *loop, void *data)
{
    if (++done < COUNT)
        require_ok(floop_post_task(loop, on_link, NULL, data));
}

static void report(const char *name, const char *subject, int64_t began)
{
    const struct bench_row row = {
        .table = "Beside a queue with no order", .name = name, .unit = "ns"};
    const int64_t elapsed = bench_now_ns() - began;
    bench_require(done == COUNT, "%zu of %d callbacks ran", done, COUNT);
    bench_report(&row, subject, (double)elapsed / COUNT);
    done = 0;
}

static void post(const char *name, floop_fn *fn, size_t count)
{
    floop *loop = open_loop();
    const int64_t began = bench_now_ns();
    for (size_t i = 0; i < count; i++)
        require_ok(floop_post_task(loop, fn, NULL, &done));
    require_ok(floop_run(loop) == 0);
    report(name, BENCH_FRAMELOOP, began);
    floop_destroy(loop);
}

static void feed(const char *name, void (*fn)(struct ev_loop *, ev_check *, int), size_t count)
{
    struct ev_loop *loop = ev_loop_new(EVFLAG_AUTO);
    const int64_t began = bench_now_ns();
    ev_check *watchers = calloc(count, sizeof *watchers);
    bench_require(loop && watchers, "no memory");
    for (size_t i = 0; i < count; i++) {
        ev_check_init(&watchers[i], fn);
        ev_feed_event(loop, &watchers[i], EV_CUSTOM);
    }
    ev_run(loop, 0);
    report(name, "ev_feed_event", began);
    ev_loop_destroy(loop);
    free(watchers);
}

static const char chain[] = "A callback that queues the next";
static const char batch[] = "Callbacks queued, then run";

static void posted(void)
{
    post(chain, on_link, 1);
    post(batch, count_call, COUNT);
}

static void fed(void)
{
    feed(chain, on_fed_link, 1);
    feed(batch, on_fed, COUNT);
}

int main(int argc, char **argv)
{
    static const struct bench_case cases[] = {{"frameloop", posted}, {"libev", fed}, {0}};
    return bench_main(argc, argv, cases);
}
