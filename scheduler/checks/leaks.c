#include "scheduler/checks/leaks.h"

#include <stdatomic.h>

#include "scheduler/checks/ledger.h"
#include "scheduler/checks/mode.h"
#include "scheduler/platform/process.h"

static atomic_int reporting_process;

void leaks_report_at_exit(void)
{
    atomic_store(&reporting_process, process_id());
}

static bool any_loop_is_alive(void)
{
    for (const struct site *site = ledger_first_site(); site; site = site->next) {
        if (site->kind == OBJECT_LOOP && site->live_count > 0)
            return true;
    }
    return false;
}

/* A program need not destroy its loop, and what a live loop's callbacks hold is no leak. */
static bool has_leaked(const struct entry *entry)
{
    if (entry->site->kind == OBJECT_RESULT)
        return !any_loop_is_alive() && entry_is_programs(entry);
    if (entry->site->kind == OBJECT_SIGNAL && !entry_is_programs(entry))
        return false;
    const struct entry *loop = ledger_find(entry->loop);
    return entry->loop && (!loop || loop->is_dead || loop->site->kind != OBJECT_LOOP);
}

static bool report_site(const struct site *site)
{
    size_t count = 0;
    LIST_FOR_EACH (link, &site->live)
        count += has_leaked(CONTAINER_OF(link, const struct entry, link));
    if (count > 0)
        checks_say("leak: %zu %s%s made by %s outlived floop_destroy, and %s never released", count,
                   object_noun(site->kind), count == 1 ? "" : "s", site->origin,
                   count == 1 ? "was" : "were");
    return count > 0;
}

/* Unlike a handler of atexit, this runs after the destructors of the program's static objects. */
__attribute__((destructor)) static void report_leaks(void)
{
    if (!checks_are_on() || atomic_load(&reporting_process) != process_id() || !ledger_lock_soon())
        return;
    bool has_leaks = false;
    for (const struct site *site = ledger_first_site(); site; site = site->next)
        has_leaks |= report_site(site);
    ledger_unlock();
    if (has_leaks)
        checks_abort_if_asked();
}
