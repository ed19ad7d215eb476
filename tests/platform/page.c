/* The fake as a browser's page, which gives frames only while it has the thread. */
#include "tests/platform/fake_system.h"

static struct {
    nanos period; /* It is 0 while the loop starts its own frames. */
    nanos hidden_until;
    nanos next_frame;
    system_frame_fn *fn; /* It is NULL unless a frame is requested. */
    void *data;
} page;

void fake_give_frames(double period_ms)
{
    page.period = nanos_from_ms(period_ms);
    page.hidden_until = 0;
    page.fn = NULL;
}

void fake_hide(double ms)
{
    page.hidden_until = fake_system.time + nanos_from_ms(ms);
}

const char *why_thread_cannot_sleep(void)
{
    return NULL;
}

const char *why_thread_has_no_fibers(void)
{
    return NULL;
}

bool system_gives_frames(void)
{
    return page.period > 0;
}

static nanos vsync_at_or_before(nanos time)
{
    return time - time % page.period;
}

void poller_request_frame(struct poller *poller, system_frame_fn *fn, void *data)
{
    if (!page.fn)
        page.next_frame = vsync_at_or_before(fake_system.time) + page.period;
    page.fn = fn;
    page.data = data;
}

nanos page_next_frame(void)
{
    if (!page.fn)
        return NEVER;
    return nanos_max(page.next_frame, vsync_at_or_before(page.hidden_until) + page.period);
}

bool poller_give_way(struct poller *poller)
{
    if (page_next_frame() <= fake_system.time) {
        system_frame_fn *fn = page.fn;
        page.fn = NULL;
        fn(page.data, vsync_at_or_before(fake_system.time));
    }
    return system_gives_frames();
}
