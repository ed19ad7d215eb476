#include "scheduler/checks/ledger.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "scheduler/base/counted.h"
#include "scheduler/checks/checks.h"
#include "scheduler/checks/growth.h"
#include "scheduler/platform/pages.h"
#include "scheduler/platform/process.h"

enum {
    ORIGIN_SIZE = 256,
    MOST_TRIES = 100000,
    /* What each site keeps of its dead. It keeps the last one whatever its size. */
    MOST_DEAD = 512,
    MOST_DEAD_BYTES = 4 << 20,
    /* Each may take a mapping, of which Linux allows a process 65,530. */
    MOST_WITH_PAGES = 16384,
};

static atomic_flag busy = ATOMIC_FLAG_INIT;
static struct index entries, sites;
static struct site *first_site, *last_site;
static size_t with_pages;

bool ledger_lock_soon(void)
{
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        if (!atomic_flag_test_and_set(&busy))
            return true;
        thread_yield();
    }
    return false;
}

void ledger_lock(void)
{
    while (!ledger_lock_soon())
        continue;
}

void ledger_unlock(void)
{
    atomic_flag_clear(&busy);
}

static int order_by_address(const void *address, const struct index_link *link)
{
    const struct entry *entry = CONTAINER_OF(link, const struct entry, by_address);
    const uintptr_t start = (uintptr_t)entry->object;
    return (uintptr_t)address < start ? -1 : (uintptr_t)address - start >= entry->size;
}

struct entry *ledger_find(const void *address)
{
    struct index_link *link = index_find(&entries, address, order_by_address);
    return link ? CONTAINER_OF(link, struct entry, by_address) : NULL;
}

const struct site *ledger_first_site(void)
{
    return first_site;
}

struct site_key {
    enum object_kind kind;
    const char *origin;
};

static int order_by_origin(const void *wanted, const struct index_link *link)
{
    const struct site_key *key = wanted;
    const struct site *site = CONTAINER_OF(link, const struct site, by_origin);
    return key->kind == site->kind ? strcmp(key->origin, site->origin)
                                   : (int)key->kind - (int)site->kind;
}

/* Returns NULL with no memory. */
static struct site *site_for(enum object_kind kind, const char *origin)
{
    const struct site_key key = {kind, origin};
    struct index_link *link = index_find(&sites, &key, order_by_origin);
    if (link)
        return CONTAINER_OF(link, struct site, by_origin);
    const size_t size = strlen(origin) + 1;
    struct site *site = calloc(1, sizeof *site + size);
    if (!site)
        return NULL;
    site->kind = kind;
    list_init(&site->live);
    list_init(&site->dead);
    memcpy(site->origin, origin, size);
    index_add(&sites, &key, order_by_origin, &site->by_origin);
    *(last_site ? &last_site->next : &first_site) = site;
    last_site = site;
    return site;
}

static void join_site(struct entry *entry, struct site *site)
{
    entry->site = site;
    list_append(&site->live, &entry->link);
    if (trend_turns_alarming(&site->trend, ++site->live_count))
        growth_report_site(site);
}

static void leave_site(struct entry *entry)
{
    list_remove(&entry->link);
    entry->site->live_count--;
}

static void erase(struct entry *entry)
{
    index_remove(&entries, entry->object, order_by_address);
    with_pages -= entry->has_pages;
    if (entry->has_pages)
        pages_unmap(entry->object, entry->size);
    else
        free(entry->object);
    free(entry);
}

static void erase_oldest_dead(struct site *site)
{
    struct entry *oldest = CONTAINER_OF(list_pop(&site->dead), struct entry, link);
    site->dead_count--;
    site->dead_bytes -= oldest->size;
    erase(oldest);
}

/* A live result needs its pages more than the dead of the busiest site do. */
static void make_room_for_pages(void)
{
    struct site *fullest = NULL;
    for (struct site *site = first_site; site; site = site->next) {
        if (site->kind == OBJECT_RESULT && site->dead_count > (fullest ? fullest->dead_count : 1))
            fullest = site;
    }
    while (fullest && fullest->dead_count > 1 && with_pages == MOST_WITH_PAGES)
        erase_oldest_dead(fullest);
}

/* The program reads a result's bytes and items with no call, so only the hardware can see that. */
static void give_memory(struct entry *entry, enum object_kind kind)
{
    if (kind == OBJECT_RESULT && with_pages == MOST_WITH_PAGES)
        make_room_for_pages();
    if (kind == OBJECT_RESULT && with_pages < MOST_WITH_PAGES)
        entry->object = pages_map(entry->size, PAGES_ON_DEMAND);
    entry->has_pages = entry->object;
    with_pages += entry->has_pages;
    if (!entry->object)
        entry->object = calloc(1, entry->size);
}

void *ledger_new(size_t size, enum object_kind kind, const floop *loop, const char *call)
{
    char origin[ORIGIN_SIZE];
    (void)snprintf(origin, sizeof origin, "%s in %s", call,
                   kind == OBJECT_LOOP ? "the program" : checks_running_name());
    struct entry *entry = malloc(sizeof *entry);
    if (!entry)
        return NULL;
    *entry = (struct entry){.size = size, .loop = loop};
    ledger_lock();
    struct site *site = site_for(kind, origin);
    if (site)
        give_memory(entry, kind);
    void *object = entry->object;
    if (object) {
        index_add(&entries, object, order_by_address, &entry->by_address);
        join_site(entry, site);
    } else {
        free(entry);
    }
    ledger_unlock();
    return object;
}

static void bury(struct entry *entry)
{
    struct site *site = entry->site;
    while (site->dead_count == MOST_DEAD ||
           (site->dead_count > 0 && site->dead_bytes + entry->size > MOST_DEAD_BYTES))
        erase_oldest_dead(site);
    entry->is_dead = true;
    list_append(&site->dead, &entry->link);
    site->dead_count++;
    site->dead_bytes += entry->size;
    if (entry->has_pages)
        pages_guard(entry->object, entry->size);
}

static void end_life(void *object, void (*end)(struct entry *entry))
{
    ledger_lock();
    struct entry *entry = ledger_find(object);
    if (entry && !entry->is_dead) {
        leave_site(entry);
        end(entry);
    }
    ledger_unlock();
}

void ledger_free(void *object)
{
    end_life(object, bury);
}

void ledger_forget(void *object)
{
    end_life(object, erase);
}

void ledger_refile(const void *object, enum object_kind kind, const void *model)
{
    ledger_lock();
    struct entry *entry = ledger_find(object);
    const struct entry *models = ledger_find(model);
    struct site *site =
        entry && !entry->is_dead && models ? site_for(kind, models->site->origin) : NULL;
    if (site) {
        leave_site(entry);
        join_site(entry, site);
    }
    ledger_unlock();
}

bool entry_is_programs(const struct entry *entry)
{
    const enum object_kind kind = entry->site->kind;
    if (kind != OBJECT_PROMISE && kind != OBJECT_RESULT && kind != OBJECT_SIGNAL)
        return true;
    const struct floop_counted *counted = entry->object;
    return counted->references == 0 || counted->programs_own > 0;
}

const char *object_noun(enum object_kind kind)
{
    static const char *const nouns[] = {
        [OBJECT_LOOP] = "loop",
        [OBJECT_PROMISE] = "promise",
        [OBJECT_RESULT] = "result",
        [OBJECT_SIGNAL] = "signal",
        [OBJECT_CONTROLLER] = "controller",
        [OBJECT_TARGET] = "event target",
        [OBJECT_TIMELINE] = "time line",
        [OBJECT_SENDER] = "sender",
    };
    return nouns[kind];
}
