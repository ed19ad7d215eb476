#include "play.h"

#include <stdlib.h>

static struct {
    const struct program *program;
    const struct engine *engine;
    struct trace *trace;
    FILE *echo;
    int fuel;
    int offers;
    int job_count;
    bool tracing, destroying, destroyed;
} player;

static struct job jobs[MAX_JOBS];

void require(bool holds, const char *rule)
{
    if (holds)
        return;
    printf("broken rule: %s\n", rule);
    fflush(stdout);
    _Exit(EXIT_FAILURE);
}

void print_step(FILE *out, const struct step *step)
{
    static const char *const verbs[] = {"call", "resume", "release", "end", "report", "  "};

    fprintf(out, "%9.3f %-7s %s ", (double)step->time / 1000, floop_phase_name(step->phase),
            verbs[step->kind]);
    if (step->job)
        fprintf(out, "#%d ", step->job);
    if (step->op)
        print_op(out, step->op);
    fprintf(out, " -> %d, %u\n", step->value.error, step->value.number);
}

static void record(enum step_kind kind, int job, const struct op *op, struct value value)
{
    struct step step = {.kind = kind, .job = job, .op = op, .value = value};
    if (player.tracing) {
        step.time = player.engine->now();
        step.phase = player.engine->phase();
        require(player.trace->count < MAX_STEPS, "a program ends");
        player.trace->steps[player.trace->count++] = step;
    }
    if (player.echo) {
        print_step(player.echo, &step);
        fflush(player.echo);
    }
}

static struct job *new_job(const struct op *op)
{
    require(player.job_count < MAX_JOBS, "a program ends");
    jobs[player.job_count] = (struct job){.op = op};
    return &jobs[player.job_count++];
}

struct job *new_pointer_job(const struct op *op)
{
    struct job *job = new_job(op);
    job->wants_release = job->offering = true;
    return job;
}

static bool is_timer(const struct op *op)
{
    return op->kind == OP_TIMEOUT || op->kind == OP_INTERVAL;
}

static bool is_on_line(const struct op *op)
{
    return is_timer(op) && op->line != NONE;
}

/* The time on the clock in which the delay of `op` counts. */
static int64_t time_for(const struct op *op)
{
    return is_on_line(op) ? player.engine->line_now(op->line) : player.engine->now();
}

struct job *begin_offer(const struct op *op)
{
    struct job *job = new_job(op);
    job->number = ++player.offers;
    job->offering = true;
    if (!player.destroying && (is_timer(op) || op->kind == OP_TASK || op->kind == OP_RUN_TASK))
        job->not_before = time_for(op) + (int64_t)op->ms * 1000;
    return job;
}

int end_offer(struct job *job, int status)
{
    job->offering = false;
    job->refused = status < 0;
    require(!job->refused || job->runs == 0, "a call that fails never runs its callback");
    return status;
}

void note_cancelled(floop_id id)
{
    for (int at = 0; at < player.job_count; at++)
        jobs[at].cancelled |= jobs[at].id == id;
}

struct job *next_job(struct job *job)
{
    job = job ? job + 1 : jobs;
    return job < jobs + player.job_count ? job : NULL;
}

struct job *job_with_id(floop_id id)
{
    struct job *job = next_job(NULL);
    while (job && job->id != id)
        job = next_job(job);
    return id ? job : NULL;
}

void note_restarted(floop_id id, int ms)
{
    struct job *job = job_with_id(id);
    require(job && is_timer(job->op), "only a timer restarts");
    require(!job->cancelled && job->releases == 0, "a timer that has ended does not restart");
    job->runs_before_restart = job->runs;
    job->not_before = time_for(job->op) + (int64_t)ms * 1000;
}

void note_ended(struct job *job)
{
    record(STEP_END, job->number, job->op, (struct value){0});
    require(!job->has_ended, "an add-on hears once that its id has ended");
    job->has_ended = job->cancelled = true;
}

static bool listens(const struct op *op)
{
    return op->kind == OP_LISTEN || op->kind == OP_ON_ABORT || op->kind == OP_ON_PRIORITY ||
           op->kind == OP_REGISTER || op->kind == OP_INPUT || op->kind == OP_COROUTINE;
}

bool is_listener(floop_id id)
{
    const struct job *job = job_with_id(id);
    return job && listens(job->op);
}

void leave_order_open(void)
{
    player.trace->open_ended = true;
    end_trace();
}

void end_trace(void)
{
    player.tracing = false;
}

void begin_destroy(void)
{
    player.destroying = true;
}

bool is_destroying(void)
{
    return player.destroying;
}

bool out_of_fuel(void)
{
    return player.fuel <= 0;
}

static bool run_script(struct activation *activation)
{
    const struct script *script = &player.program->scripts[activation->script];
    while (activation->next_op < script->count && !player.destroyed) {
        const struct op *op = &script->ops[activation->next_op++];
        const int status = player.engine->perform(op, activation);
        if (status == SUSPENDED)
            return false;
        player.destroyed = status == DESTROYED;
        if (status != SKIPPED)
            record(STEP_RESULT, 0, op, (struct value){.error = status});
    }
    return true;
}

static void start_script(struct activation *activation, int script)
{
    activation->script = script;
    activation->next_op = player.fuel-- > 0 ? 0 : MAX_OPS;
}

static bool continue_job(struct activation *activation)
{
    const bool finished = run_script(activation);
    activation->job->running -= finished;
    return finished;
}

bool call_job(struct activation *activation, struct job *job, struct value input)
{
    const enum op_kind kind = job->op->kind;
    const bool once = kind == OP_ON_ABORT || (kind == OP_LISTEN && job->op->flag);
    const bool repeats = kind == OP_INTERVAL || kind == OP_WATCH || (listens(job->op) && !once);
    const bool starts_at_once = kind == OP_ASYNC || kind == OP_FOREIGN || kind == OP_CALL_AS_TASK;

    record(STEP_CALL, job->number, job->op, input);
    require(!player.destroying, "destroy runs no callback");
    require(!job->refused, "a call that fails never runs its callback");
    require(job->offering == starts_at_once, "nothing that is queued starts inside its call");
    require(repeats || job->runs == job->runs_before_restart, "a callback runs once");
    require(!job->cancelled, "a cancelled callback does not run");
    require(job->releases == 0, "a callback does not run after its release");
    const int rounding = is_on_line(job->op); /* A line's time need not be whole microseconds. */
    require(time_for(job->op) + rounding >= job->not_before, "a timer never fires early");

    job->runs++;
    job->running++;
    activation->job = job;
    activation->input = input;
    start_script(activation, job->op->script);
    return continue_job(activation);
}

void note_resumed(struct activation *activation, struct value input)
{
    activation->input = input;
    record(STEP_RESUME, activation->job->number, activation->job->op, input);
}

bool resume_script(struct activation *activation, struct value input)
{
    const struct script *script = &player.program->scripts[activation->script];
    note_resumed(activation, input);
    record(STEP_RESULT, 0, &script->ops[activation->next_op - 1], (struct value){0});
    return continue_job(activation);
}

void call_report_hook(struct activation *activation, floop_report_kind kind, int error)
{
    if (kind != FLOOP_REPORT_UNHANDLED_REJECTION && !player.program->unruly)
        return;
    record(STEP_REPORT, 0, NULL, (struct value){.error = error, .number = kind});
    require(!player.destroying, "destroy runs no callback");
    if (player.program->report_script != NONE) {
        start_script(activation, player.program->report_script);
        run_script(activation);
    }
}

void call_release(struct activation *activation, struct job *job, bool moment_is_fixed)
{
    /* With no memory floop_pointer releases at once, where no loop can know of it. */
    const bool acts = (moment_is_fixed || player.program->unruly) && !job->offering;
    if (acts)
        record(STEP_RELEASE, job->number, job->op, (struct value){0});
    require(!job->refused, "a call that fails leaves its data with the caller");
    require(job->running == 0, "data is not released while its callback runs");
    require(job->releases++ == 0, "a release function runs once");
    if (acts && job->op->release != NONE) {
        start_script(activation, job->op->release);
        run_script(activation);
    }
}

static void check_that_all_was_released(void)
{
    for (int at = 0; at < player.job_count; at++) {
        const struct job *job = &jobs[at];
        const bool forgotten = job->wants_release && !job->refused && job->releases == 0;
        if (forgotten || job->running)
            record(STEP_RESULT, job->number, job->op, (struct value){0});
        require(!forgotten, "every release function has run once the loop is gone");
        require(!job->running, "every async function has unwound once the loop is gone");
    }
}

void play(const struct program *program, const struct engine *engine, struct trace *trace,
          FILE *echo)
{
    player.program = program;
    player.engine = engine;
    player.trace = trace;
    player.echo = echo;
    player.fuel = program->fuel;
    player.offers = player.job_count = 0;
    player.destroying = player.destroyed = false;
    player.tracing = true;
    trace->count = 0;
    trace->open_ended = false;

    engine->start(program);
    run_script(&(struct activation){.script = MAIN_SCRIPT});
    engine->finish();
    if (engine->releases_all)
        check_that_all_was_released();
}
