#include "trace_reader.h"

#include <stdio.h>

#include "helpers.h"

enum {
    MAX_DEPTH = 16
};

const char *text_of(const json_t *event, const char *field)
{
    const char *text = json_string_value(json_object_get(event, field));
    return text ? text : "";
}

double time_ms_of(const json_t *event)
{
    return json_number_value(json_object_get(event, "ts")) / 1000;
}

static char type_of(const json_t *event)
{
    return *text_of(event, "ph");
}

struct walk {
    json_t *open[MAX_DEPTH]; /* the names of the slices that have begun */
    size_t depth;
    json_t *arrows; /* by id, the name of the slice in which each that is under way started */
    bool logs_arrows;
};

static void follow_arrow(struct walk *walk, const json_t *event)
{
    char id[32];
    snprintf(id, sizeof id, "%lld", json_integer_value(json_object_get(event, "id")));
    assert_true(walk->depth > 0);
    json_t *here = walk->open[walk->depth - 1];
    const json_t *start = json_object_get(walk->arrows, id);
    if (type_of(event) == 's') {
        assert_null(start);
        json_object_set(walk->arrows, id, here);
        return;
    }
    assert_non_null(start);
    assert_string_equal(text_of(event, "bp"), "e");
    if (walk->logs_arrows)
        note("%s>%s", json_string_value(start), json_string_value(here));
    json_object_del(walk->arrows, id);
}

static void walk_events(const json_t *events, bool logs_arrows)
{
    struct walk walk = {.arrows = json_object(), .logs_arrows = logs_arrows};
    double time = 0;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        assert_true(json_object_get(event, "pid") && json_object_get(event, "tid"));
        assert_true(time_ms_of(event) >= time);
        time = time_ms_of(event);
        if (type_of(event) == 'B') {
            assert_true(walk.depth < MAX_DEPTH && *text_of(event, "name"));
            walk.open[walk.depth++] = json_object_get(event, "name");
        } else if (type_of(event) == 'E') {
            assert_true(walk.depth-- > 0);
        } else if (type_of(event) == 's' || type_of(event) == 'f') {
            follow_arrow(&walk, event);
        }
    }
    assert_int_equal(walk.depth, 0);
    json_decref(walk.arrows);
}

const json_t *read_trace(const char *path)
{
    static json_t *trace;
    json_error_t error;
    json_decref(trace);
    trace = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!trace)
        fail_msg("%s:%d: %s", path, error.line, error.text);
    const json_t *events = json_object_get(trace, "traceEvents");
    assert_true(json_is_array(events));
    walk_events(events, false);
    return events;
}

void log_arrows(const json_t *events)
{
    walk_events(events, true);
}

void log_slices(const json_t *events)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (type_of(event) == 'B' && strcmp(text_of(event, "name"), "main") == 0)
            i += 2;
        else if (type_of(event) == 'B')
            note("%s(", text_of(event, "name"));
        else if (type_of(event) == 'E')
            note(")");
    }
}

const json_t *find_event(const json_t *events, const char *type, const char *name)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (type_of(event) == *type && strcmp(text_of(event, "name"), name) == 0)
            return event;
    }
    fail_msg("the trace has no %s event named %s", type, name);
    return NULL;
}
