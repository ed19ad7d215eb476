#include "scheduler/checks/mode.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "scheduler/checks/checks.h"
#include "scheduler/checks/ledger.h"
#include "scheduler/inspect/reports.h"
#include "scheduler/platform/output.h"
#include "scheduler/platform/process.h"

enum {
    LINE_SIZE = 768,
    LINES_REMEMBERED = 4096
};

enum decision {
    UNDECIDED,
    DECIDING,
    DECIDED
};

bool is_checking;
static bool aborts;
static _Atomic(enum decision) decision;

static COLD void decide(void)
{
    enum decision undecided = UNDECIDED;
    if (atomic_compare_exchange_strong(&decision, &undecided, DECIDING)) {
        const char *value = process_getenv("FLOOP_CHECK");
        if (value && value[0] && strcmp(value, "0") != 0) {
            is_checking = true;
            aborts = strcmp(value, "abort") == 0;
            if (!aborts && strcmp(value, "1") != 0)
                checks_say("FLOOP_CHECK must be 0, 1 or abort; \"%s\" is taken for 1", value);
            process_guard_forks(ledger_lock, ledger_unlock);
        }
        atomic_store(&decision, DECIDED);
    }
    while (atomic_load(&decision) != DECIDED)
        thread_yield();
}

INLINE_ACROSS_FILES bool checks_are_wanted(void)
{
    if (UNLIKELY(atomic_load_explicit(&decision, memory_order_acquire) != DECIDED))
        decide();
    return checks_are_on();
}

/* A mistake in a frame callback would otherwise fill the terminal. This takes no lock and no
 * memory, since the handler of a crash calls it too. */
static bool is_new(const char *line)
{
    static _Atomic(uint32_t) hashes[LINES_REMEMBERED];
    uint32_t hash = 2166136261U;
    for (; *line; line++)
        hash = (hash ^ (unsigned char)*line) * 16777619U;
    return atomic_exchange(&hashes[hash % LINES_REMEMBERED], hash) != hash;
}

void checks_say(const char *format, ...)
{
    char line[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    report_flatten(line);
    if (is_new(line))
        output_report(line);
}

void checks_abort_if_asked(void)
{
    if (!aborts)
        return;
    (void)fflush(stdout);
    abort();
}

static FLOOP_PRINTF(2, 0) void say_of_caller(const char *verdict, const char *format,
                                             va_list arguments)
{
    char text[LINE_SIZE];
    (void)vsnprintf(text, sizeof text, format, arguments);
    checks_say("%s in %s: %s", verdict, checks_running_name(), text);
}

void report_mistake(const char *format, ...)
{
    if (!checks_are_wanted())
        return;
    va_list arguments;
    va_start(arguments, format);
    say_of_caller("mistake", format, arguments);
    va_end(arguments);
    checks_abort_if_asked();
}

void report_warning(const char *format, ...)
{
    if (!checks_are_wanted())
        return;
    va_list arguments;
    va_start(arguments, format);
    say_of_caller("warning", format, arguments);
    va_end(arguments);
}
