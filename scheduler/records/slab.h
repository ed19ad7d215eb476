/* Storage for records. It grows and shrinks a chunk at a time, so nothing is ever copied, and it
 * fills the lowest chunk first, so that the others can empty after a burst. */
#ifndef SCHEDULER_RECORDS_SLAB_H
#define SCHEDULER_RECORDS_SLAB_H

#include "scheduler/base/hints.h"
#include "scheduler/records/record.h"

enum {
    CHUNK_BITS = 12,
    CHUNK_RECORDS = 1 << CHUNK_BITS,
    MOST_CHUNKS = 1 << (SLOT_BITS - CHUNK_BITS),
    GROUP_RECORDS = CHUNK_RECORDS / 64, /* This many neighbours share one mark. */
};

struct chunk {
    struct record *records; /* It is NULL while the chunk is unmapped. */
    slot_number freed;      /* the first of its free records, which are linked by `next` */
    uint16_t taken;
    uint16_t untouched;        /* the first record not handed out since the chunk was empty */
    uint32_t first_generation; /* the generation that its records get when it is mapped again */
    uint64_t marks;            /* a bit for each group of records: see slab_mark */
};

struct slab {
    /* Records that were given back and will be taken next, the newest first. Their chunks still
     * count them as taken. All but the oldest are of the first chunk, so that the other chunks
     * can empty. */
    struct record *spares;
    struct chunk *chunks;
    uint32_t chunk_count;
    uint32_t chunk_capacity;
    uint32_t lowest_room; /* Every chunk below this one is full. */
    uint32_t last_marked; /* the chunk in which slab_take_mark last found a mark */
    bool may_shrink;
    uint64_t full[MOST_CHUNKS / 64];
};

bool slab_init(struct slab *slab);
void slab_free(struct slab *slab);

/* Moves `lowest_room` to a chunk that has room, mapping it if need be. */
bool slab_find_room(struct slab *slab);

/* Gives back a few empty chunks. `may_shrink` stays set while more are left. */
void slab_shrink(struct slab *slab);

/* The first live record after `after`, or none. */
struct callback slab_next_live(const struct slab *slab, slot_number after);

static inline struct callback slab_at(const struct slab *slab, slot_number at)
{
    return (struct callback){&slab->chunks[at >> CHUNK_BITS].records[at % CHUNK_RECORDS], at};
}

/* slab_at for a slot that may never have been handed out. */
static inline struct callback slab_find(const struct slab *slab, slot_number at)
{
    const uint32_t index = at >> CHUNK_BITS;
    if (UNLIKELY(index >= slab->chunk_count || !slab->chunks[index].records))
        return (struct callback){0};
    return slab_at(slab, at);
}

/* Marks the group that a slot lies in, so that its record can be found again without a link to it.
 * The mark may outlast the record. */
static inline void slab_mark(struct slab *slab, slot_number at)
{
    slab->chunks[at >> CHUNK_BITS].marks |= (uint64_t)1 << at / GROUP_RECORDS % 64;
}

/* Clears a mark, of which there must be one, and returns the first record of its group. */
struct callback slab_take_mark(struct slab *slab);

/* True if a record can be taken without slab_find_room. */
static ALWAYS_INLINE bool slab_has_room(const struct slab *slab)
{
    return slab->spares || slab->chunks[slab->lowest_room].taken < CHUNK_RECORDS;
}

/* Takes a free record, for which there must be room. Only its generation is valid. */
static ALWAYS_INLINE struct callback slab_take_at_hand(struct slab *slab)
{
    struct record *spare = slab->spares;
    if (LIKELY(spare)) {
        slab->spares = spare->next_spare;
        return (struct callback){spare, spare->spare_slot};
    }
    struct chunk *chunk = &slab->chunks[slab->lowest_room];
    chunk->taken++;
    if (!chunk->freed) {
        const slot_number index = chunk->untouched++;
        return (struct callback){&chunk->records[index], slab->lowest_room << CHUNK_BITS | index};
    }
    const struct callback taken = {&chunk->records[chunk->freed % CHUNK_RECORDS], chunk->freed};
    chunk->freed = link_get(&taken.record->next);
    return taken;
}

/* The same, but it makes room if need be, and returns none with no memory. */
static ALWAYS_INLINE struct callback slab_take(struct slab *slab)
{
    if (UNLIKELY(!slab_has_room(slab)) && !slab_find_room(slab))
        return (struct callback){0};
    return slab_take_at_hand(slab);
}

static ALWAYS_INLINE void slab_give(struct slab *slab, struct callback callback)
{
    /* A slot that has used up its generations is retired. */
    if (UNLIKELY(++callback.record->generation == UINT32_MAX))
        return;
    if (LIKELY(callback.slot < CHUNK_RECORDS) || !slab->spares) {
        callback.record->next_spare = slab->spares;
        callback.record->spare_slot = callback.slot;
        slab->spares = callback.record;
        return;
    }
    const uint32_t index = callback.slot >> CHUNK_BITS;
    struct chunk *chunk = &slab->chunks[index];
    if (UNLIKELY(chunk->taken == CHUNK_RECORDS)) {
        slab->full[index / 64] &= ~((uint64_t)1 << index % 64);
        if (index < slab->lowest_room)
            slab->lowest_room = index;
    }
    link_set(&callback.record->next, chunk->freed);
    chunk->freed = callback.slot;
    if (UNLIKELY(--chunk->taken == 0)) {
        /* An empty chunk drops its free list, so that it hands out records in address order. */
        chunk->freed = 0;
        chunk->untouched = 0;
        chunk->marks = 0;
        slab->may_shrink = true;
    }
}

#endif
