/* The ledger's own records. base/checks.h has the calls for the rest of the library. */
#ifndef SCHEDULER_CHECKS_LEDGER_H
#define SCHEDULER_CHECKS_LEDGER_H

#include "scheduler/base/checks.h"
#include "scheduler/base/index.h"
#include "scheduler/base/list.h"
#include "scheduler/checks/state.h"

/* The objects of one kind that one call has made in one callback. A site is never freed. Each keeps
 * its own dead, so a busy site does not push out the memory of a quiet one. */
struct site {
    struct index_link by_origin;
    struct site *next; /* the one that was first used after it */
    enum object_kind kind;
    struct list live, dead; /* entries, the oldest first */
    size_t live_count;
    size_t dead_count, dead_bytes;
    struct trend trend;
    char origin[]; /* "CALL in CALLBACK" */
};

struct entry {
    struct index_link by_address;
    struct list link;
    struct site *site;
    void *object;
    size_t size;
    const floop *loop;
    size_t loans;
    bool is_dead;
    bool has_pages; /* It has pages of its own, which are guarded once it is dead. */
    bool is_followed;
    bool was_released; /* The program has let go of a reference of its own. */
};

/* The lock covers every site and entry. */
void ledger_lock(void);
void ledger_unlock(void);

/* ledger_lock for a caller that must not hang if the holder will never go on. It may give up. */
bool ledger_lock_soon(void);

/* The entry whose memory holds the address, or NULL. */
struct entry *ledger_find(const void *address);

const struct site *ledger_first_site(void);

/* True if it is for the program to release the object, which is alive. */
bool entry_is_programs(const struct entry *entry);

const char *object_noun(enum object_kind kind);

#endif
