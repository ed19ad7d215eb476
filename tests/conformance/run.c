#include "run.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "ops.h"
#include "world.h"

/* A script that passes either of these is taken never to end. */
enum {
    MAX_LOGGED = 100000,
    MAX_DEPTH = 200
};

static void release_binding(const struct binding *binding)
{
    floop_promise_release(binding->promise);
    floop_signal_release(binding->signal);
    floop_controller_release(binding->controller);
}

void run_finish(struct run *run)
{
    run_require(run, floop_destroy(run->loop) == 0);
    floop_target_release(run->target);
    while (run->bindings) {
        struct binding *binding = run->bindings;
        run->bindings = binding->older;
        release_binding(binding);
        free(binding);
    }
    while (run->steps) {
        struct step *step = run->steps;
        run->steps = step->older;
        free(step);
    }
}

void run_fail(struct run *run, const char *format, ...)
{
    if (*run->problem)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(run->problem, sizeof run->problem, format, arguments);
    va_end(arguments);
    floop_stop(run->loop);
}

void run_require(struct run *run, bool succeeded)
{
    if (!succeeded)
        run_fail(run, "%s", floop_last_error_message());
}

void run_require_unless_aborted(struct run *run, floop_id id)
{
    run_require(run, id || floop_last_error() == FLOOP_EABORTED);
}

void run_log(struct run *run, const char *word)
{
    text_add(&run->log, "%s%s", run->logged ? " " : "", word);
    if (++run->logged == MAX_LOGGED)
        run_fail(run, "the script has not ended after %d callbacks", MAX_LOGGED);
}

const struct op_type *find_op_type(const json_t *op)
{
    static const struct op_type *const tables[] = {task_ops, promise_ops, event_ops, io_ops, NULL};
    const char *name = text_of(op, "op");
    for (const struct op_type *const *table = tables; *table; table++)
        for (const struct op_type *type = *table; type->name; type++)
            if (strcmp(type->name, name) == 0)
                return type;
    return NULL;
}

floop_priority priority_named(const char *name)
{
    static const char *const names[] = {
        [FLOOP_PRIORITY_USER_BLOCKING] = "user-blocking",
        [FLOOP_PRIORITY_USER_VISIBLE] = "user-visible",
        [FLOOP_PRIORITY_BACKGROUND] = "background",
    };
    for (floop_priority priority = FLOOP_PRIORITY_USER_BLOCKING;
         name && priority <= FLOOP_PRIORITY_BACKGROUND; priority++)
        if (strcmp(name, names[priority]) == 0)
            return priority;
    return FLOOP_PRIORITY_DEFAULT;
}

void run_op(struct run *run, const json_t *op)
{
    if (run->depth == MAX_DEPTH)
        run_fail(run, "the script calls itself more than %d deep", MAX_DEPTH);
    if (*run->problem)
        return;
    struct step *step = malloc(sizeof *step);
    if (!step) {
        run_fail(run, "out of memory");
        return;
    }
    *step = (struct step){.run = run, .op = op, .older = run->steps};
    run->steps = step;

    run->depth++;
    find_op_type(op)->perform(step);
    run->depth--;
}

void run_script(struct run *run, const json_t *ops)
{
    for (size_t i = 0; i < json_array_size(ops); i++)
        run_op(run, json_array_get(ops, i));
}

void run_bind(struct run *run, struct binding binding)
{
    struct binding *kept = malloc(sizeof *kept);
    if (!kept) {
        release_binding(&binding);
        run_fail(run, "out of memory");
        return;
    }
    *kept = binding;
    kept->older = run->bindings;
    run->bindings = kept;
}

const struct binding *run_find(const struct run *run, enum name_kind kind, const char *name)
{
    for (const struct binding *binding = run->bindings; binding; binding = binding->older)
        if (binding->kind == kind && strcmp(binding->name, name) == 0)
            return binding;
    return NULL;
}

const struct binding *run_need(struct run *run, enum name_kind kind, const char *name)
{
    static const struct binding empty;
    const struct binding *binding = run_find(run, kind, name);
    if (binding)
        return binding;
    run_fail(run, "the script uses \"%s\" before it exists", name);
    return &empty;
}

const char *text_of(const json_t *op, const char *field)
{
    return json_string_value(json_object_get(op, field));
}

double number_of(const json_t *op, const char *field)
{
    return json_number_value(json_object_get(op, field));
}

bool flag_of(const json_t *op, const char *field)
{
    return json_is_true(json_object_get(op, field));
}

floop_signal *step_signal(const struct step *step)
{
    const char *name = text_of(step->op, "signal");
    return name ? run_need(step->run, NAME_SIGNAL, name)->signal : NULL;
}

void step_callback(floop *loop, void *data)
{
    const struct step *step = data;
    world_check_callback(step->run);
    run_log(step->run, text_of(step->op, "id"));
    run_script(step->run, json_object_get(step->op, "do"));
}
