/* A poller that sleeps by giving the thread back to the browser. */
#include <stdlib.h>

#include <frameloop/error.h>

#include "scheduler/platform/process.h"
#include "scheduler/platform/system_clock.h"
#include "scheduler/platform/web/web_poller.h"

/* A busy loop gives way this often. That costs a message, and a frame may wait this long. */
#define LONGEST_HOLD (2 * MILLISECOND)

/* The page has one thread, so one poller at most is asleep. */
static struct {
    struct poller *sleeper;
    bool is_restless; /* The sleeper wants the thread back as soon as the browser allows. */
    bool is_in_frame; /* The last sleep ended in a frame, which is shown once we give way. */
    bool skips_look;  /* The pool works in a look, and would hold up that frame. */
    nanos held_since;
} thread;

static bool host_listens(const struct poller *poller)
{
    return poller->doorbell.caller.is_armed && !poller->doorbell.is_muted;
}

static nanos wake_time(const struct poller *poller)
{
    const bool sleeps = poller == thread.sleeper;
    if (!sleeps && !host_listens(poller))
        return NEVER;
    const bool is_urgent = sleeps ? thread.is_restless : poller->doorbell.is_ringing;
    return is_urgent || !list_is_empty(&poller->arrivals) ? 0 : poller->alarm;
}

void poller_plan_wake(struct poller *poller)
{
    const nanos time = wake_time(poller);
    if (poller->wake.is_pending && time == poller->wake_at)
        return;
    poller->wake_at = time;
    errand_run_at(&poller->wake, time);
}

/* Returns true if the poller is asleep. Otherwise its host hears of the news, and may free it. */
static bool pass_on_news(struct poller *poller)
{
    if (poller == thread.sleeper)
        return true;
    if (host_listens(poller)) {
        struct doorbell_caller *caller = &poller->doorbell.caller;
        caller->is_armed = false;
        poller_plan_wake(poller);
        caller->fn(caller->data);
    }
    return false;
}

static bool wake(struct errand *errand, nanos time)
{
    (void)time;
    struct poller *poller = CONTAINER_OF(errand, struct poller, wake);
    if (system_time() >= poller->wake_at)
        return pass_on_news(poller);
    poller_plan_wake(poller); /* The browser's timeout has ended early. */
    return false;
}

static bool start_frame(struct errand *errand, nanos time)
{
    struct poller *poller = CONTAINER_OF(errand, struct poller, frame);
    poller->on_frame(poller->frame_data, time);
    thread.is_in_frame = thread.skips_look = poller == thread.sleeper;
    return pass_on_news(poller);
}

int poller_open(struct poller **opened)
{
    struct poller *poller = malloc(sizeof *poller);
    if (!poller)
        return FLOOP_ENOMEM;
    *poller = (struct poller){.alarm = NEVER, .wake.run = wake, .frame.run = start_frame};
    list_init(&poller->arrivals);
    *opened = poller;
    return 0;
}

void poller_close(struct poller *poller)
{
    while (!list_is_empty(&poller->arrivals))
        poller_look(poller);
}

void poller_free(struct poller *poller)
{
    errand_run_at(&poller->wake, NEVER);
    errand_run_at(&poller->frame, NEVER);
    free(poller);
}

void poller_add_arrival(struct poller *poller, struct arrival *arrival)
{
    if (list_is_empty(&arrival->link))
        list_append(&poller->arrivals, &arrival->link);
    poller_plan_wake(poller);
}

void poller_request_frame(struct poller *poller, system_frame_fn *fn, void *data)
{
    poller->on_frame = fn;
    poller->frame_data = data;
    if (!poller->frame.is_pending)
        errand_run_in_frame(&poller->frame);
}

void poller_look(struct poller *poller)
{
    if (!thread.skips_look)
        arrivals_take_in(&poller->arrivals);
    thread.skips_look = false;
}

static void hand_over_thread(struct poller *poller, bool is_restless)
{
    thread.sleeper = poller;
    thread.is_restless = is_restless;
    thread.is_in_frame = false;
    poller_plan_wake(poller);
    browser_wait();
    thread.sleeper = NULL;
    thread.held_since = system_time();
    poller_plan_wake(poller);
}

bool poller_give_way(struct poller *poller)
{
    if (!thread.is_in_frame && system_time() - thread.held_since < LONGEST_HOLD)
        return false;
    hand_over_thread(poller, true);
    return true;
}

void poller_sleep(struct poller *poller, poller_bedtime_fn *at_bedtime, void *data)
{
    if (list_is_empty(&poller->arrivals) && at_bedtime(data))
        hand_over_thread(poller, false);
    else
        poller_give_way(poller);
    poller_look(poller);
}

/* The page's own handlers may call the loop while it sleeps, to give it work or to stop it. Every
 * such call comes through here. */
void *thread_identity(void)
{
    if (thread.sleeper && !thread.is_restless) {
        thread.is_restless = true;
        poller_plan_wake(thread.sleeper);
    }
    return &thread;
}

void poller_expect_input(struct poller *poller, bool expected)
{
    (void)poller;
    (void)expected;
}

void poller_set_alarm(struct poller *poller, nanos time)
{
    poller->alarm = time;
    poller_plan_wake(poller);
}

struct list *poller_arrivals(struct poller *poller)
{
    return &poller->arrivals;
}
