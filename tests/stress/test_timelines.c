/* Random programs on many time lines, in virtual time and on the fake platform's fast paths. */
#include <stdlib.h>

#include "support.h"
#include "tests/platform/fake.h"

enum {
    LINES = 50,
    TIMERS = 20000,
    CROWD = 100000
};

struct line {
    floop_timeline *line;
    const struct timer *last_run;
};

struct timer {
    struct line *on;
    double deadline;
    floop_id id;
};

static struct program {
    unsigned seed;
    bool is_virtual;
    struct line lines[LINES];
    struct timer timers[CROWD];
    int made, ran, cancelled;
} program;

static int pick(int count)
{
    return rand_r(&program.seed) % count;
}

static void check_timer(floop *loop, void *data)
{
    const struct timer *timer = data;
    const floop_timeline *line = timer->on->line;
    const struct timer *last = timer->on->last_run;
    assert_false(floop_timeline_paused(line) || floop_timeline_rate(line) == 0);
    assert_true(floop_timeline_now(line) >= timer->deadline - 1e-7);
    if (last) {
        assert_true(last->deadline < timer->deadline + 1e-7);
        assert_true(last->deadline < timer->deadline - 1e-7 || last < timer);
    }
    timer->on->last_run = timer;
    program.ran++;
}

static void add_timer(struct line *on, floop_fn *fn, double ms)
{
    struct timer *timer = &program.timers[program.made++];
    *timer = (struct timer){on, floop_timeline_now(on->line) + ms,
                            floop_timeline_set_timeout(on->line, fn, ms, timer)};
    assert_true(timer->id);
}

static floop_fn check_and_meddle;

static void meddle(floop *loop, struct line *on)
{
    static const double rates[] = {0, 0.01, 0.3, 1, 7, 1000};
    switch (pick(8)) {
    case 0:
        assert_ok(floop_timeline_pause(on->line));
        break;
    case 1:
    case 2:
        assert_ok(floop_timeline_resume(on->line));
        break;
    case 3:
        assert_ok(floop_timeline_set_rate(on->line, rates[pick(COUNT_OF(rates))]));
        break;
    case 4:
        program.cancelled += floop_cancel(loop, program.timers[program.made - 1 - pick(LINES)].id);
        break;
    case 5:
        if (program.is_virtual)
            assert_ok(floop_advance(loop, pick(100) / 1000.0));
        else
            fake_work(loop, pick(100) / 1000.0);
        break;
    default:
        for (int i = pick(4); i > 0 && program.made < TIMERS; i--)
            add_timer(on, check_and_meddle, pick(6));
    }
}

static void check_and_meddle(floop *loop, void *data)
{
    const struct timer *timer = data;
    check_timer(loop, data);
    meddle(loop, timer->on);
    if (pick(20) == 0)
        floop_stop(loop);
}

static floop *start(unsigned seed, bool is_virtual)
{
    floop *loop = use_loop(&(floop_options){.virtual_time = is_virtual, .clamp = FLOOP_CLAMP_NONE});
    program.seed = seed;
    program.is_virtual = is_virtual;
    program.made = program.ran = program.cancelled = 0;
    for (int i = 0; i < LINES; i++)
        program.lines[i] = (struct line){.line = floop_timeline_create(loop)};
    return loop;
}

static void finish(floop *loop)
{
    for (int i = 0; i < LINES; i++) {
        assert_ok(floop_timeline_resume(program.lines[i].line));
        assert_ok(floop_timeline_set_rate(program.lines[i].line, 1));
    }
    assert_ok(floop_run(loop));
}

static void release_lines(void)
{
    for (int i = 0; i < LINES; i++)
        floop_timeline_release(program.lines[i].line);
}

TEST(timers_keep_their_order_and_are_never_early_or_lost)
{
    for (unsigned seed = 1; seed <= 6; seed++) {
        loop = start(seed, seed % 2);
        for (int i = 0; i < LINES; i++)
            add_timer(&program.lines[i], check_and_meddle, i % 3);
        while (program.made < TIMERS) {
            for (int i = 0; i < 10; i++)
                meddle(loop, &program.lines[pick(LINES)]);
            assert_ok(floop_run_for(loop, pick(3)));
            assert_int_equal(floop_is_alive(loop), floop_list_alive(loop, NULL, 0) > 0);
        }
        for (int runs = 0; runs < TIMERS && program.ran + program.cancelled < TIMERS; runs++)
            finish(loop);
        assert_int_equal(program.ran + program.cancelled, TIMERS);
        assert_false(floop_is_alive(loop));
        release_lines();
    }
}

/* If a change visited each timer, this would make ten billion visits. So would the fake
 * platform's checks, which is why it runs in virtual time. */
TEST(crowded_line_takes_a_change_of_rate_for_each_of_its_timers)
{
    loop = start(1, true);
    floop_timeline *line = program.lines[0].line;
    for (int i = 0; i < CROWD; i++)
        add_timer(&program.lines[0], check_timer, 1000 + pick(5000));
    for (int i = 0; i < CROWD; i++) {
        assert_ok(floop_timeline_set_rate(line, 1 - 0.5 * i / CROWD));
        assert_ok(floop_advance(loop, 0.001));
    }
    finish(loop);
    assert_int_equal(program.ran, CROWD);
    release_lines();
}

TEST(paused_line_adds_no_wake_up_to_a_sleeping_loop)
{
    loop = start(1, false);
    for (int i = 0; i < 1000; i++)
        add_timer(&program.lines[0], check_timer, i);
    assert_ok(floop_timeline_pause(program.lines[0].line));
    floop_set_timeout(loop, do_nothing, 5000, NULL);
    const unsigned long sleeps = fake_counts().sleeps;
    assert_ok(floop_run(loop));
    assert_int_equal(fake_counts().sleeps - sleeps, 1);
    release_lines();
}
