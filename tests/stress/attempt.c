#include "attempt.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "heap.h"

enum {
    LONGEST_LOOKUP_MS = 20000
};

static struct {
    char name[128];
    const struct hardship *hardship;
    int errors;
    int releases_due;
} attempt;

const char *attempt_name(void)
{
    return attempt.name;
}

void require(bool holds, const char *rule, const char *detail)
{
    if (holds)
        return;
    attempt.hardship->end();
    fail_msg("%s: %s (%s)", attempt.name, rule, detail);
}

static bool accept_error(int code, const char *message)
{
    require(message && *message, "the error must have a message", floop_strerror(code));
    require(attempt.hardship->explains(code, message), "the error must name the cause", message);
    attempt.errors++;
    return false;
}

bool worked(int status)
{
    return status == 0 || accept_error(status, floop_last_error_message());
}

bool made(bool non_null)
{
    return non_null || accept_error(floop_last_error(), floop_last_error_message());
}

bool fulfilled(floop_result result)
{
    return result.error == 0 || accept_error(result.error, result.message);
}

bool rejected(floop_result result, int code)
{
    return result.error == code || accept_error(result.error, result.message);
}

void expect_release(void)
{
    attempt.releases_due++;
}

void release_owned(void *data)
{
    attempt.releases_due--;
}

bool own(floop *loop, floop_id id)
{
    if (made(id) && worked(floop_on_release(loop, id, release_owned)))
        expect_release();
    return id != 0;
}

floop_promise *next_event(floop *loop, floop_id source, const char *type)
{
    floop_target *target = floop_source_target(loop, source);
    return target ? floop_next_event(target, type, NULL) : NULL;
}

floop_promise *event_or_error(floop *loop, floop_id source, const char *type)
{
    floop_promise *event = next_event(loop, source, type);
    floop_promise *error = event ? next_event(loop, source, "error") : NULL;
    return error ? floop_race(loop, FLOOP_PROMISES(event, error)) : NULL;
}

static floop_result sleep_a_little(floop *loop, void *data)
{
    return floop_await(floop_sleep(loop, 5, NULL));
}

static void check_that_it_is_usable(floop *loop)
{
    int calls = 0;
    floop_post_task(loop, count_call, NULL, &calls);
    floop_request_animation_frame(loop, log_frame, label("frame"));
    const floop_result slept = floop_run_until(floop_async(loop, sleep_a_little, NULL));
    require(slept.error == 0, "the loop must stay usable", slept.message);
    assert_ok(floop_run(loop));
    require(calls == 1 && strstr(take_log(), "frame"), "the loop must stay usable", "no callback");
}

static void play(floop *loop, const struct scene *scene, const char *directory)
{
    capture_reports(loop);
    fulfilled(floop_run_until(floop_async(loop, scene->play, label(directory))));
    worked(floop_run(loop));
    const char *log = take_log();
    require(attempt.errors > 0 || strcmp(log, scene->log) == 0,
            "nothing may be lost without an error", log);
}

/* floop_destroy does not wait for an aborted look-up, whose pool thread frees it when it ends. */
static bool memory_returns_to(long bytes)
{
    for (int ms = 0; ms < LONGEST_LOOKUP_MS && heap_usage().bytes != bytes; ms++)
        usleep(1000);
    return heap_usage().bytes == bytes;
}

/* Returns whether anything was refused. */
static bool play_with(const struct scene *scene, const struct hardship *hardship, long nth)
{
    const char *directory = temp_path("");
    const int descriptors = count_open_files();
    const long bytes = heap_usage().bytes;
    snprintf(attempt.name, sizeof attempt.name, "%s, with %s, at %ld", scene->name, hardship->name,
             nth);
    attempt.hardship = hardship;
    attempt.errors = attempt.releases_due = 0;

    floop *loop = hardship->begin(nth, &(floop_options){.virtual_time = true});
    if (made(loop))
        play(loop, scene, directory);
    const bool refused = hardship->end() || attempt.errors > 0;

    if (loop)
        check_that_it_is_usable(loop);
    heap_fail(1, HEAP_FAIL_ALL_AFTER);
    require(floop_destroy(loop) == 0, "destroy must need no memory", floop_last_error_message());
    heap_fail(0, HEAP_FAIL_ONE);

    require(attempt.releases_due == 0, "each release function must run once", "");
    require(memory_returns_to(bytes), "nothing may leak", "memory");
    require(count_open_files() == descriptors, "nothing may leak", "a descriptor");
    if (hardship->check)
        hardship->check(directory, attempt.errors);
    remove_temp_files();
    return refused;
}

int sweep(const struct scene *scenes, const struct hardship *hardship)
{
    int refusals = 0;
    for (const struct scene *scene = scenes; scene->name; scene++) {
        for (long nth = 1; play_with(scene, hardship, nth); refusals++)
            nth += nth < hardship->each_in_turn ? 1 : 1 + nth / 2;
    }
    return refusals;
}
