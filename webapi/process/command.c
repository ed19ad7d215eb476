#include "webapi/process/command.h"

#include <stdlib.h>
#include <string.h>

#include "scheduler/seams/calls.h"

static int check_streams(const floop_process_options *options, const char *call)
{
    const floop_stdio streams[] = {options->input, options->output, options->errors};
    for (enum standard_stream which = 0; which < STANDARD_STREAMS; which++) {
        if ((unsigned)streams[which] > FLOOP_STDIO_SOCKET)
            return floop_fail(FLOOP_EINVAL, "%s: %d is not a floop_stdio", call, streams[which]);
        if (streams[which] == FLOOP_STDIO_MERGE && which != STANDARD_ERROR)
            return floop_fail(FLOOP_EINVAL, "%s: only `errors` can be merged", call);
    }
    if (!options->input_bytes && options->input_size > 0)
        return fail_null(call, "pointer to the input's bytes");
    if (options->input_bytes && options->input != FLOOP_STDIO_DEFAULT &&
        !leads_to_us(options->input))
        return floop_fail(FLOOP_EINVAL, "%s: `input_bytes` needs `input` to be a pipe", call);
    return 0;
}

int command_check(const char *const *arguments, const floop_process_options *options,
                  const char *call)
{
    if (!arguments || !arguments[0])
        return fail_null(call, arguments ? "program" : "list of arguments");
    if (!*arguments[0])
        return floop_fail(FLOOP_EINVAL, "%s: the program's name is empty", call);
    for (const char *const *change = options->environment; change && *change; change++) {
        if (strcspn(*change, "=") == 0)
            return floop_fail(FLOOP_EINVAL, "%s: \"%s\" in the environment has no name", call,
                              *change);
    }
    if (!(options->grace_ms >= 0))
        return floop_fail(FLOOP_EINVAL, "%s: `grace_ms` is negative or not a number", call);
    const int error = check_streams(options, call);
    return error ? error : floop_check_reserved(options->reserved, sizeof options->reserved, call);
}

static size_t count_strings(const char *const *strings)
{
    size_t count = 0;
    while (strings && strings[count])
        count++;
    return count;
}

/* Copies the list and its strings into one block. */
static char **copy_strings(const char *const *strings)
{
    const size_t count = count_strings(strings);
    size_t size = (count + 1) * sizeof(char *);
    for (size_t i = 0; i < count; i++)
        size += strlen(strings[i]) + 1;
    char **copy = malloc(size);
    if (!copy)
        return NULL;
    char *text = (char *)(copy + count + 1);
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(strings[i]) + 1;
        copy[i] = memcpy(text, strings[i], length);
        text += length;
    }
    copy[count] = NULL;
    return copy;
}

static bool is_named_in(const char *variable, const char *const *changes)
{
    const size_t length = strcspn(variable, "=");
    for (; changes && *changes; changes++) {
        if (strncmp(*changes, variable, length) == 0 && strcspn(*changes, "=") == length)
            return true;
    }
    return false;
}

/* Of several changes to one name, the last counts. */
static char **change_environment(const char *const *ours, const char *const *changes)
{
    const char **chosen =
        calloc(count_strings(ours) + count_strings(changes) + 1, sizeof(const char *));
    if (!chosen)
        return NULL;
    size_t count = 0;
    for (; ours && *ours; ours++) {
        if (!is_named_in(*ours, changes))
            chosen[count++] = *ours;
    }
    for (; changes && *changes; changes++) {
        if (strchr(*changes, '=') && !is_named_in(*changes, changes + 1))
            chosen[count++] = *changes;
    }
    char **environment = copy_strings(chosen);
    free(chosen);
    return environment;
}

static char **make_environment(const floop_process_options *options)
{
    if (options->clear_environment)
        return change_environment(NULL, options->environment);
    char **ours = child_borrow_environment();
    char **made = ours ? change_environment((const char *const *)ours, options->environment) : NULL;
    child_return_environment(ours);
    return made;
}

static enum child_stream stream_for(floop_stdio stdio, enum child_stream usual)
{
    static const enum child_stream streams[] = {[FLOOP_STDIO_INHERIT] = CHILD_INHERITS,
                                                [FLOOP_STDIO_PIPE] = CHILD_GETS_PIPE,
                                                [FLOOP_STDIO_NULL] = CHILD_GETS_NOTHING,
                                                [FLOOP_STDIO_MERGE] = CHILD_SHARES_OUTPUT,
                                                [FLOOP_STDIO_SOCKET] = CHILD_GETS_SOCKET};
    return stdio == FLOOP_STDIO_DEFAULT ? usual : streams[stdio];
}

bool command_plan(struct child_plan *plan, const char *const *arguments,
                  const floop_process_options *options, struct stream_defaults defaults)
{
    plan->streams[STANDARD_INPUT] =
        stream_for(options->input, options->input_bytes ? CHILD_GETS_PIPE : defaults.input);
    plan->streams[STANDARD_OUTPUT] = stream_for(options->output, defaults.outputs);
    plan->streams[STANDARD_ERROR] = stream_for(options->errors, defaults.outputs);
    if (options->detached || options->group || options->kill_leftovers)
        plan->ties = options->detached ? CHILD_DETACHED : CHILD_IN_OWN_GROUP;
    plan->arguments = copy_strings(arguments);
    plan->environment = make_environment(options);
    plan->changes = copy_strings(options->environment);
    return plan->arguments && plan->environment && plan->changes;
}

void command_free(struct child_plan *plan)
{
    free(plan->arguments);
    free(plan->environment);
    free(plan->changes);
    free(plan->directory);
}
