/* floop_watch_tree: checks the call, and turns a tree's answers into events. */
#include <stdlib.h>
#include <string.h>

#include "scheduler/platform/files.h"
#include "webapi/io/source.h"
#include "webapi/watch/failure.h"
#include "webapi/watch/forest.h"
#include "webapi/watch/skip.h"

enum {
    USUAL_QUIET_MS = 100,
    USUAL_LONGEST_WAIT_MS = 1000,
    QUIETS_IN_LONGEST_WAIT = 10
};

struct tree_watch {
    struct source source;
    struct plot *plot;
    nanos due_time;
    floop_id timer;
    nanos timer_time;
    bool is_ready, has_told_ready;
    bool has_lost;
    struct list reports;
    int failure;
    char path[];
};

static struct tree_watch *watch_of(struct source *source)
{
    return CONTAINER_OF(source, struct tree_watch, source);
}

static void take_answer(void *self, const struct tree_answer *answer)
{
    struct tree_watch *watch = self;
    watch->is_ready |= answer->is_ready;
    watch->has_lost |= answer->has_lost;
    watch->due_time = answer->due_time;
    if (!watch->failure)
        watch->failure = answer->failure;
    for (struct list *link; (link = list_pop(answer->reports));)
        list_append(&watch->reports, link);
    source_ready(&watch->source);
}

static floop_result copy_change(const floop_change *change)
{
    const size_t path_size = strlen(change->path) + 1;
    const floop_result made = floop_pointer_new(sizeof *change + path_size, NULL);
    if (made.error)
        return made;
    floop_change *copy = made.pointer;
    *copy = *change;
    copy->path = memcpy(copy + 1, change->path, path_size);
    copy->relative = copy->path + (change->relative - change->path);
    return made;
}

static void emit_report(struct tree_watch *watch)
{
    struct tree_report *report = CONTAINER_OF(list_pop(&watch->reports), struct tree_report, link);
    if (report->error) {
        const floop_result error = watch_error(report->error, report->path);
        free(report);
        source_emit(&watch->source, "unreadable", error);
        return;
    }
    const floop_result change = copy_change(&report->change);
    free(report);
    if (change.error)
        watch->failure = change.error;
    else
        source_emit(&watch->source, "change", change);
}

static void await_due_time(struct tree_watch *watch)
{
    struct source *source = &watch->source;
    const nanos wait = watch->due_time - nanos_from_ms(floop_now(source->loop));
    if (wait <= 0) {
        watch->due_time = NEVER;
        plot_ask(watch->plot);
        return;
    }
    /* A timer that rings early only brings us back here. */
    if (source_is_delayed(source, watch->timer) && watch->timer_time <= watch->due_time)
        return;
    floop_cancel(source->loop, watch->timer);
    watch->timer_time = watch->due_time;
    watch->timer = source_ready_after(source, nanos_to_ms(wait));
    if (!watch->timer) {
        watch->failure = floop_last_error();
        source_ready(source);
    }
}

static void run_watch(struct source *source)
{
    struct tree_watch *watch = watch_of(source);
    if (watch->is_ready && !watch->has_told_ready) {
        watch->has_told_ready = true;
        source_emit(source, "ready", floop_nothing());
    } else if (watch->has_lost) {
        watch->has_lost = false;
        source_emit(source, "lost", floop_nothing());
    } else if (!list_is_empty(&watch->reports)) {
        emit_report(watch);
    } else if (watch->failure) {
        source_emit(source, "error", watch_error(watch->failure, watch->path));
        floop_cancel(source->loop, source->id);
    } else {
        if (watch->due_time != NEVER)
            await_due_time(watch);
        return;
    }
    source_ready(source);
}

static void close_watch(struct source *source)
{
    struct tree_watch *watch = watch_of(source);
    floop_cancel(source->loop, watch->timer);
    tree_free_reports(&watch->reports);
    if (watch->plot)
        plot_close(watch->plot);
}

static int check_time(double ms, const char *name, const char *call)
{
    return ms >= 0 ? 0
                   : floop_fail(FLOOP_EINVAL, "%s: %s must be positive, not %g", call, name, ms);
}

static int check_options(const floop_watch_tree_options *options, const char *call)
{
    return floop_check_reserved(options->reserved, sizeof options->reserved, call) ||
           check_time(options->quiet_ms, "quiet_ms", call) ||
           check_time(options->longest_wait_ms, "longest_wait_ms", call) ||
           skip_check(options->skip, call);
}

static struct tree_settings settings_of(const char *path, const floop_watch_tree_options *options)
{
    const double quiet_ms = options->quiet_ms > 0 ? options->quiet_ms : USUAL_QUIET_MS;
    const nanos usual_wait = nanos_max(USUAL_LONGEST_WAIT_MS * MILLISECOND,
                                       nanos_from_ms(QUIETS_IN_LONGEST_WAIT * quiet_ms));
    return (struct tree_settings){
        .path = path,
        .skip = options->skip,
        .quiet = nanos_from_ms(quiet_ms),
        .longest_wait =
            options->longest_wait_ms > 0 ? nanos_from_ms(options->longest_wait_ms) : usual_wait,
    };
}

floop_id floop_watch_tree(floop *loop, const char *path, const floop_watch_tree_options *options)
{
    static const char *const events[] = {"ready", "change", "lost", "unreadable", "error", NULL};
    static const struct source_type type = {"tree watch", events, .run = run_watch,
                                            .close = close_watch};
    static const floop_watch_tree_options defaults;
    if (!options)
        options = &defaults;
    if (guard_admit(loop, __func__) || check_options(options, __func__))
        return 0;
    if (!path) {
        fail_null(__func__, "path");
        return 0;
    }
    /* This one look is taken on the loop's thread, so that a wrong path fails at the call. */
    int error = file_describe(&(struct file_path){.given = path}, &(struct file_status){0});
    if (error && !(options->may_be_missing && is_absence(error)))
        return fail_to_watch(error, path, __func__);

    const size_t size = strlen(path) + 1;
    struct tree_watch *watch = source_open(loop, &type, sizeof *watch + size, __func__);
    if (!watch)
        return 0;
    memcpy(watch->path, path, size);
    list_init(&watch->reports);
    watch->due_time = NEVER;
    const struct tree_settings settings = settings_of(path, options);
    error = plot_open(loop, &settings, take_answer, watch, &watch->plot);
    if (!error)
        return watch->source.id;
    floop_cancel(loop, watch->source.id);
    return fail_to_watch(error, path, __func__);
}
