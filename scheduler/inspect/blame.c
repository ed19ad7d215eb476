#include "scheduler/inspect/blame.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "scheduler/core/guard.h"
#include "scheduler/inspect/chrome_trace.h"

enum {
    MESSAGE_SIZE = 1024,
    CHAIN_SIZE = 512
};

void blame_charge(floop *loop, nanos now, const char *name, uint32_t origin)
{
    struct blame *blame = &loop->blame;
    const struct suspect suspect = {name, origin, now - blame->charged_until};
    blame->charged_until = now;
    if (suspect.spent > blame->of_task.spent)
        blame->of_task = suspect;
    if (suspect.spent > blame->of_frame.spent)
        blame->of_frame = suspect;
}

void blame_sample_now(floop *loop, const char *name, uint32_t origin)
{
    blame_charge(loop, loop_time(loop), name, origin);
    tripwire_reset(&loop->timing.wire);
    loop_interrupt(loop);
}

/* Names and messages are the program's text, and must not forge a line or steer a terminal. */
static void flatten(char *text)
{
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            *text = ' ';
    }
}

void report(floop *loop, floop_report_kind kind, const struct suspect *suspect, int error,
            const char *format, ...)
{
    char message[MESSAGE_SIZE];
    char chain[CHAIN_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (loop->trace)
        chrome_trace_chain(loop->trace, suspect->origin, chain, sizeof chain);
    if (chain[0]) {
        const size_t used = strlen(message);
        (void)snprintf(message + used, sizeof message - used, " (scheduled by %s)", chain);
    }
    flatten(message);

    const floop_report made = {.kind = kind,
                               .message = message,
                               .callback = suspect->name ? suspect->name : "",
                               .chain = chain,
                               .duration_ms = nanos_to_ms(suspect->spent),
                               .error = error};
    floop_report_fn *hook = loop->blame.hook ? loop->blame.hook : floop_print_report;
    loop->guard.hooks++;
    hook(loop, &made, loop->blame.hook_data);
    loop->guard.hooks--;
}

void floop_print_report(floop *loop, const floop_report *report, void *data)
{
    (void)data;
    if (report && (report->kind != FLOOP_REPORT_MISSED_FRAME || (loop && loop->trace)))
        (void)fprintf(stderr, "frameloop: %s\n", report->message);
}

int floop_on_report(floop *loop, floop_report_fn *fn, void *data)
{
    const int error = guard_thread(loop, __func__);
    if (error)
        return error;
    loop->blame.hook = fn;
    loop->blame.hook_data = data;
    return 0;
}
