#include <stdlib.h>

#include "c_library.h"
#include "program.h"

/* A rare rule needs several calls to meet on one object. So half of the programs have a theme,
 * whose operations they mostly use, and on fewer slots. */
enum theme {
    NO_THEME,
    TIMERS,
    PRIORITIES,
    LARGE_ABORTS,
    THEMES,
};

enum {
    THEME_WEIGHT = 30
};

/* A kind's share of its theme, in units of THEME_WEIGHT. */
static const unsigned char themes[THEMES][OP_KINDS] = {
    [TIMERS] = {[OP_TIMEOUT] = 5,
                [OP_INTERVAL] = 2,
                [OP_RESTART] = 6,
                [OP_CANCEL] = 1,
                [OP_ADVANCE] = 2,
                [OP_IMMEDIATE] = 1,
                [OP_PAUSE] = 1,
                [OP_RESUME] = 2,
                [OP_RATE] = 2},
    [PRIORITIES] = {[OP_TASK] = 3,
                    [OP_RUN_TASK] = 3,
                    [OP_YIELD] = 1,
                    [OP_THEN] = 2,
                    [OP_TASK_SIGNAL] = 4,
                    [OP_SET_PRIORITY] = 4,
                    [OP_ON_PRIORITY] = 3,
                    [OP_ABORT] = 1,
                    [OP_CONTROLLER] = 1},
    [LARGE_ABORTS] = {[OP_CROWD] = 3,
                      [OP_TIMEOUT] = 3,
                      [OP_TASK] = 2,
                      [OP_LISTEN] = 2,
                      [OP_EMIT] = 2,
                      [OP_BIND] = 4,
                      [OP_ABORT] = 2,
                      [OP_RESTART] = 1},
};

struct generator {
    unsigned short random[3];
    unsigned weights[OP_KINDS];
    unsigned total_weight;
    int scripts;
    enum theme theme;
    bool uses_lines, host_has_clock;
};

static int below(struct generator *generator, int bound)
{
    return (int)(erand48(generator->random) * bound);
}

static int between(struct generator *generator, int low, int past_high)
{
    return low + below(generator, past_high - low);
}

static bool one_in(struct generator *generator, int odds)
{
    return below(generator, odds) == 0;
}

static bool is_between(int kind, int first, int past_last)
{
    return kind >= first && kind < past_last;
}

static bool is_bulk(int kind)
{
    return is_between(kind, FIRST_BULK_OP, FIRST_SIGNAL_OP);
}

static bool has_fixed_order(int kind)
{
    return kind != OP_WATCH && kind != OP_INPUT && !is_bulk(kind);
}

/* Each program leaves out a different part of the API, so that the rest meet each other often. */
static void choose_weights(struct generator *generator, bool unruly)
{
    const int kept_in_ten = between(generator, 2, 10);
    const bool uses_bulk = one_in(generator, 6); /* It is slow. */
    for (int kind = 0; kind < OP_KINDS; kind++) {
        const bool allowed =
            (unruly || has_fixed_order(kind)) &&
            (generator->uses_lines || !is_between(kind, FIRST_LINE_OP, FIRST_ADD_ON_OP)) &&
            (uses_bulk || !is_bulk(kind));
        const bool kept = kind == OP_TIMEOUT || below(generator, 10) < kept_in_ten;
        generator->weights[kind] = allowed && kept ? op_forms[kind].weight : 0;
        generator->weights[kind] += THEME_WEIGHT * themes[generator->theme][kind];
        generator->total_weight += generator->weights[kind];
    }
}

static enum op_kind any_kind(struct generator *generator)
{
    unsigned rest = (unsigned)below(generator, (int)generator->total_weight);
    enum op_kind kind = 0;
    while (rest >= generator->weights[kind])
        rest -= generator->weights[kind++];
    return kind;
}

static int any_script(struct generator *generator)
{
    return between(generator, MAIN_SCRIPT + 1, generator->scripts);
}

static bool takes_an_id(enum op_kind kind)
{
    return kind == OP_CANCEL || kind == OP_RESTART || kind == OP_BIND || kind == OP_KEEP_ALIVE ||
           kind == OP_INVOKE;
}

static bool needs_a_signal(enum op_kind kind)
{
    return kind == OP_BIND || kind == OP_ON_ABORT || kind == OP_ON_PRIORITY ||
           kind == OP_PRIORITY || kind == OP_CROWD;
}

static void use_fewer_slots(struct generator *generator, struct op *op)
{
    const bool favours_controller = generator->theme == LARGE_ABORTS || op->kind == OP_TASK_SIGNAL;
    op->id = op->id == OWN_ID ? OWN_ID : op->id % 2;
    op->signal = favours_controller || one_in(generator, 3)
                     ? 0
                     : between(generator, CONTROLLER_SLOTS, SIGNAL_SLOTS);
    if (op->kind == OP_ABORT || op->kind == OP_SET_PRIORITY || op->kind == OP_CONTROLLER)
        op->new_signal = 0;
    if (op->kind != OP_SET_PRIORITY)
        op->priority = FLOOP_PRIORITY_DEFAULT;
    op->ms %= 5;
}

static struct op any_op(struct generator *generator, enum op_kind kind)
{
    /* Few values, so that deadlines tie with each other, with the clamps and with frames. */
    static const int delays[] = {0, 0, 0, 1, 1, 2, 3, 4, 4, 5, 8, 10, 10, 16, 20, 25, 60, 300};

    /* A run with no end would wait for ever for the host's tick. */
    if (generator->host_has_clock && (kind == OP_RUN || kind == OP_RUN_UNTIL))
        kind = OP_FRAME_TICK;

    struct op op = {.kind = kind};
    op.script = any_script(generator);
    op.release = one_in(generator, 2) ? any_script(generator) : NONE;
    op.id = below(generator, takes_an_id(kind) ? OWN_ID + 1 : ID_SLOTS);
    op.promise = below(generator, PROMISE_SLOTS);
    op.source = below(generator, PROMISE_SLOTS);
    op.signal = below(generator, SIGNAL_SLOTS);
    if (!needs_a_signal(kind) && one_in(generator, 2))
        op.signal = NONE;
    op.target = one_in(generator, 4) ? below(generator, TARGET_SLOTS) : 0;
    op.line = one_in(generator, 4) ? below(generator, LINE_SLOTS) : 0;
    if (!generator->uses_lines || one_in(generator, 3))
        op.line = NONE;
    op.new_promise = between(generator, DEFERRED_SLOTS, PROMISE_SLOTS);
    op.new_signal = between(generator, CONTROLLER_SLOTS, SIGNAL_SLOTS);
    op.members = (unsigned)below(generator, 1 << PROMISE_SLOTS);
    op.ms = delays[below(generator, sizeof delays / sizeof *delays)];
    if ((kind == OP_TASK || kind == OP_RUN_TASK) && !one_in(generator, 4))
        op.ms = 0;
    op.number = between(generator, 1, 100);
    op.value = (enum value_kind)below(generator, VALUE_KINDS);
    op.priority = (floop_priority)below(generator, FLOOP_PRIORITY_BACKGROUND + 1);
    op.flag = one_in(generator, 3);
    if (generator->theme && !one_in(generator, 5))
        use_fewer_slots(generator, &op);
    return op;
}

static void generate_main(struct generator *generator, struct script *script)
{
    static const enum op_kind runs[] = {OP_RUN, OP_RUN_FOR, OP_RUN_FOR, OP_DISPATCH, OP_RUN_UNTIL};

    script->count = between(generator, 4, MAX_OPS + 1);
    for (int at = 0; at < script->count; at++) {
        enum op_kind kind = any_kind(generator);
        if (at > 2 && one_in(generator, 5))
            kind = runs[below(generator, sizeof runs / sizeof *runs)];
        if (at == script->count - 1 && !one_in(generator, 4))
            kind = OP_RUN;
        script->ops[at] = any_op(generator, kind);
    }
}

void generate_program(struct program *program, uint64_t seed)
{
    static const int periods[] = {4, 10, 20};
    static const floop_limit limits[] = {FLOOP_LIMIT_IDS, FLOOP_LIMIT_MICROTASKS,
                                         FLOOP_LIMIT_PROMISES, FLOOP_LIMIT_ASYNC_FUNCTIONS};

    /* Neighbouring seeds would give erand48 related streams. */
    const uint64_t mixed = (seed ^ (seed >> 7) ^ 0x5bd1e995U) * 0x9e3779b97f4a7c15U;
    struct generator generator = {.random = {mixed >> 16, mixed >> 32, mixed >> 48}};
    generator.scripts = between(&generator, 3, SCRIPTS + 1);
    generator.host_has_clock = one_in(&generator, 8);

    *program = (struct program){.unruly = one_in(&generator, 4)};
    if (one_in(&generator, 2))
        generator.theme = one_in(&generator, 2) ? TIMERS : PRIORITIES;
    if (program->unruly && one_in(&generator, 8))
        generator.theme = LARGE_ABORTS;
    generator.uses_lines = generator.theme == TIMERS || one_in(&generator, 2);
    program->clamp = (floop_clamp)below(&generator, FLOOP_CLAMP_NONE + 1);
    program->frame_ms = periods[below(&generator, sizeof periods / sizeof *periods)];
    program->host_has_clock = generator.host_has_clock;
    program->fuel = between(&generator, 5, MAX_FUEL + 1);
    program->report_script = one_in(&generator, 3) ? any_script(&generator) : NONE;
    program->outlives_loop = one_in(&generator, 2);
    if (program->unruly && one_in(&generator, 3))
        program->failing_request = between(&generator, 1, 40);
    program->limit = limits[below(&generator, sizeof limits / sizeof *limits)];
    if (program->unruly && one_in(&generator, 3))
        program->limit_value = between(&generator, 1, 12);

    choose_weights(&generator, program->unruly);
    generate_main(&generator, &program->scripts[MAIN_SCRIPT]);
    for (int index = MAIN_SCRIPT + 1; index < generator.scripts; index++) {
        struct script *script = &program->scripts[index];
        script->count = below(&generator, 6);
        for (int at = 0; at < script->count; at++)
            script->ops[at] = any_op(&generator, any_kind(&generator));
    }
}
