#include "scheduler/records/slab.h"

#include <stdlib.h>

#include "scheduler/platform/pages.h"

enum {
    CHUNK_BYTES = CHUNK_RECORDS * sizeof(struct record),
    KEPT_CHUNKS = 8,       /* These are never unmapped, so small bursts cost no system call. */
    CHUNKS_PER_SHRINK = 8, /* This keeps one step far below a millisecond. */
};

static bool add_chunk(struct slab *slab)
{
    if (slab->chunk_count == MOST_CHUNKS)
        return false;
    if (slab->chunk_count == slab->chunk_capacity) {
        const uint32_t capacity = slab->chunk_capacity ? slab->chunk_capacity * 2 : KEPT_CHUNKS;
        struct chunk *chunks = realloc(slab->chunks, capacity * sizeof *chunks);
        if (!chunks)
            return false;
        slab->chunks = chunks;
        slab->chunk_capacity = capacity;
    }
    slab->chunks[slab->chunk_count++] = (struct chunk){0};
    return true;
}

static bool map_chunk(struct chunk *chunk, enum page_use use)
{
    chunk->records = pages_map(CHUNK_BYTES, use);
    if (!chunk->records)
        return false;
    for (size_t i = 0; chunk->first_generation && i < CHUNK_RECORDS; i++)
        chunk->records[i].generation = chunk->first_generation;
    return true;
}

static void unmap_chunk(struct chunk *chunk)
{
    for (size_t i = 0; i < CHUNK_RECORDS; i++) {
        if (chunk->records[i].generation > chunk->first_generation)
            chunk->first_generation = chunk->records[i].generation;
    }
    pages_unmap(chunk->records, CHUNK_BYTES);
    chunk->records = NULL;
}

bool slab_init(struct slab *slab)
{
    *slab = (struct slab){0};
    if (!add_chunk(slab) || !map_chunk(&slab->chunks[0], PAGES_ON_DEMAND))
        return false;
    /* Slot 0 means none, so it is never handed out. */
    slab->chunks[0].taken = slab->chunks[0].untouched = 1;
    return true;
}

void slab_free(struct slab *slab)
{
    for (uint32_t i = 0; i < slab->chunk_count; i++) {
        if (slab->chunks[i].records)
            pages_unmap(slab->chunks[i].records, CHUNK_BYTES);
    }
    free(slab->chunks);
}

bool slab_find_room(struct slab *slab)
{
    uint32_t index = slab->lowest_room;
    /* The bitmap spares a look at each of thousands of full chunks. */
    while (index < slab->chunk_count && slab->chunks[index].taken == CHUNK_RECORDS) {
        slab->full[index / 64] |= (uint64_t)1 << index % 64;
        const uint64_t unknown = ~slab->full[index / 64] >> index % 64;
        index = unknown ? index + (uint32_t)__builtin_ctzll(unknown) : (index / 64 + 1) * 64;
    }
    if (index == slab->chunk_count && !add_chunk(slab))
        return false;
    if (!slab->chunks[index].records && !map_chunk(&slab->chunks[index], PAGES_AT_ONCE))
        return false;
    slab->lowest_room = index;
    return true;
}

void slab_shrink(struct slab *slab)
{
    int left = CHUNKS_PER_SHRINK;
    for (uint32_t i = slab->chunk_count - 1; i >= KEPT_CHUNKS && left > 0; i--) {
        struct chunk *chunk = &slab->chunks[i];
        if (chunk->records && chunk->taken == 0 && i != slab->lowest_room) {
            unmap_chunk(chunk);
            left--;
        }
    }
    slab->may_shrink = left == 0;
}

struct callback slab_take_mark(struct slab *slab)
{
    while (!slab->chunks[slab->last_marked].marks) {
        if (++slab->last_marked == slab->chunk_count)
            slab->last_marked = 0;
    }
    struct chunk *chunk = &slab->chunks[slab->last_marked];
    const slot_number group = (slot_number)__builtin_ctzll(chunk->marks);
    chunk->marks &= chunk->marks - 1;
    return slab_at(slab, slab->last_marked << CHUNK_BITS | group * GROUP_RECORDS);
}

struct callback slab_next_live(const struct slab *slab, slot_number after)
{
    for (slot_number at = after + 1; at >> CHUNK_BITS < slab->chunk_count; at++) {
        if (at % CHUNK_RECORDS >= slab->chunks[at >> CHUNK_BITS].untouched)
            at |= CHUNK_RECORDS - 1;
        else if (slab_at(slab, at).record->live)
            return slab_at(slab, at);
    }
    return (struct callback){0};
}
