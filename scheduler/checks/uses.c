/* Judging each use of an object by what the ledger says of it. */
#include <stdio.h>

#include <frameloop/error.h>

#include "scheduler/checks/ledger.h"
#include "scheduler/platform/pages.h"

enum {
    FAULT_SIZE = 128,
    MESSAGE_SIZE = 512
};

/* A copy of the entry, which needs no lock. Its site is NULL if the ledger has no such object. */
static struct entry look_up(const void *address)
{
    ledger_lock();
    const struct entry *found = ledger_find(address);
    const struct entry copy = found ? *found : (struct entry){0};
    ledger_unlock();
    return copy;
}

static void change(const void *object, void (*apply)(struct entry *entry))
{
    ledger_lock();
    struct entry *entry = ledger_find(object);
    if (entry)
        apply(entry);
    ledger_unlock();
}

static void begin_loan(struct entry *entry)
{
    entry->loans++;
}

static void end_loan(struct entry *entry)
{
    entry->loans -= entry->loans > 0;
}

static void note_followed(struct entry *entry)
{
    entry->is_followed = true;
}

static void note_released(struct entry *entry)
{
    entry->was_released = true;
}

void ledger_begin_loan(const void *object)
{
    change(object, begin_loan);
}

void ledger_end_loan(const void *object)
{
    change(object, end_loan);
}

void ledger_note_followed(const void *promise)
{
    change(promise, note_followed);
}

void ledger_note_released(const void *object)
{
    change(object, note_released);
}

const char *ledger_origin(const void *object)
{
    const struct site *site = look_up(object).site;
    return site ? site->origin : "a call too long ago to name";
}

bool ledger_was_only_lent(const void *object)
{
    const struct entry entry = look_up(object);
    return !entry.was_released && !entry.is_followed;
}

int ledger_fail(const void *object, const char *call, const char *fault)
{
    char message[MESSAGE_SIZE];
    (void)snprintf(message, sizeof message, "%s: %s. It was made by %s", call, fault,
                   ledger_origin(object));
    error_record(FLOOP_EINVAL, message);
    report_mistake("%s", message);
    return FLOOP_EINVAL;
}

static const char *fault_of_use(const struct entry *entry, enum object_kind kind)
{
    if (kind == OBJECT_LOOP)
        return "has been destroyed";
    if (entry->was_released ||
        (kind != OBJECT_PROMISE && kind != OBJECT_RESULT && kind != OBJECT_SIGNAL))
        return "has been released already";
    return kind == OBJECT_RESULT ? "is used after its loan has ended, or after a call has taken "
                                   "it; retain it to keep it"
                                 : "is used after its loan has ended; retain it to keep it";
}

bool ledger_refuses(const void *object, enum object_kind kind, const char *call)
{
    const struct entry entry = look_up(object);
    if (entry.object == object && !entry.is_dead)
        return false;
    char fault[FAULT_SIZE];
    (void)snprintf(fault, sizeof fault, "the %s %s", object_noun(kind), fault_of_use(&entry, kind));
    ledger_fail(object, call, fault);
    return true;
}

void ledger_check_loan(const void *promise, const char *call)
{
    const struct entry entry = look_up(promise);
    if (entry.site && entry.loans == 0 && !entry.is_followed)
        report_mistake("%s: the promise %s. It was made by %s", call,
                       fault_of_use(&entry, OBJECT_PROMISE), entry.site->origin);
}

bool ledger_excuses_access(const void *address)
{
    /* The crash may have come while this very thread held the lock. */
    if (!ledger_lock_soon())
        return false;
    const struct entry *found = ledger_find(address);
    const struct entry entry = found ? *found : (struct entry){0};
    const bool is_excused =
        entry.is_dead && entry.has_pages && pages_unguard(entry.object, entry.size);
    ledger_unlock();
    if (is_excused)
        report_mistake(
            "the program has touched the contents of a result that %s. It was made by %s",
            fault_of_use(&entry, OBJECT_RESULT), entry.site->origin);
    return is_excused;
}
