/* Random restarts and cancels of timeouts that often tie, checked against a plain list. They run in
 * virtual time and on the fake platform's fast paths, on the loop's clock and on a time line. */
#include <stdlib.h>

#include "support.h"
#include "tests/platform/fake.h"

enum {
    TIMERS = 200,
    RUNS = 20000
};

/* Two deadlines that are nearer than this, in ms, are a tie. */
#define TIE 1e-7

struct timer {
    floop_id id;
    bool is_waiting;
    double deadline;
    int order;
};

static struct program {
    unsigned seed;
    bool is_virtual;
    floop_timeline *line;
    struct timer timers[TIMERS];
    int armed, ran, restarted;
} program;

static int pick(int count)
{
    return rand_r(&program.seed) % count;
}

static double now(const floop *loop)
{
    return program.line ? floop_timeline_now(program.line) : floop_now(loop);
}

static floop_fn check_and_meddle;

static void arm(floop *loop, struct timer *timer, bool is_live)
{
    const double ms = 4 + pick(6);
    if (is_live) {
        assert_ok(floop_restart_timer(loop, timer->id, ms));
        program.restarted++;
    } else if (program.line) {
        timer->id = floop_timeline_set_timeout(program.line, check_and_meddle, ms, timer);
    } else {
        timer->id = floop_set_timeout(loop, check_and_meddle, ms, timer);
    }
    *timer = (struct timer){timer->id, true, now(loop) + ms, program.armed++};
}

static void assert_is_first(const floop *loop, const struct timer *timer)
{
    assert_true(timer->is_waiting);
    assert_true(now(loop) > timer->deadline - TIE);
    for (const struct timer *other = program.timers; other < program.timers + TIMERS; other++) {
        if (!other->is_waiting || other->deadline > timer->deadline + TIE)
            continue;
        assert_true(other->deadline > timer->deadline - TIE);
        assert_true(other->order >= timer->order);
    }
}

static void check_and_meddle(floop *loop, void *data)
{
    struct timer *self = data;
    assert_is_first(loop, self);
    self->is_waiting = false;
    if (++program.ran >= RUNS)
        return;
    if (pick(2))
        arm(loop, self, true);
    for (int i = 0; i < 3; i++) {
        struct timer *timer = &program.timers[pick(TIMERS)];
        if (timer->is_waiting && pick(8) == 0) {
            assert_true(floop_cancel(loop, timer->id));
            timer->is_waiting = false;
        } else if (timer->is_waiting || timer != self) {
            arm(loop, timer, timer->is_waiting);
        }
    }
    if (pick(50) > 0)
        return;
    if (program.is_virtual)
        floop_advance(loop, 1 + pick(3));
    else
        fake_work(loop, 1 + pick(3));
}

static void play(bool is_virtual, bool is_on_line)
{
    floop *loop = use_loop(&(floop_options){.virtual_time = is_virtual});
    program = (struct program){.seed = 1, .is_virtual = is_virtual};
    program.line = is_on_line ? floop_timeline_create(loop) : NULL;
    for (int i = 0; i < TIMERS; i++)
        arm(loop, &program.timers[i], false);
    assert_ok(floop_run(loop));
    assert_true(program.ran >= RUNS && program.restarted >= RUNS);
    for (int i = 0; i < TIMERS; i++)
        assert_false(program.timers[i].is_waiting);
    floop_timeline_release(program.line);
}

TEST(restarted_timers_run_by_deadline_and_then_by_their_last_start)
{
    play(true, false);
    play(false, false);
}

TEST(so_do_those_on_a_time_line)
{
    play(true, true);
    play(false, true);
}
