#include "scheduler/pacer/costs.h"

#include <string.h>

#include "scheduler/pacer/ranks.h"

/* A spell lasts this long, and this many frames, at least. */
#define SPELL_TIME (500 * MILLISECOND)

enum {
    SPELL_FRAMES = 32,
    /* A program's first frames load textures and compile shaders, which later ones will not. */
    STARTUP_FRAMES = 8,
};

static void rank_recent(struct costs *costs)
{
    nanos sorted[RECENT_COSTS];
    memcpy(sorted, costs->recent, sizeof sorted);
    const unsigned filled = costs->count < RECENT_COSTS ? (unsigned)costs->count : RECENT_COSTS;
    costs->typical = nanos_ranked(sorted, RECENT_COSTS, filled / 2);
    costs->of_late = nanos_ranked(sorted, RECENT_COSTS, SLOWEST_KEPT - 1);
}

static void rank_spells(struct costs *costs)
{
    nanos sorted[COST_SPELLS * SLOWEST_KEPT];
    memcpy(sorted, costs->slowest, sizeof sorted);
    costs->of_long = nanos_ranked(sorted, COST_SPELLS * SLOWEST_KEPT, SLOWEST_KEPT - 1);
}

static void begin_spell(struct costs *costs, nanos now)
{
    costs->spell = (costs->spell + 1) % COST_SPELLS;
    costs->spell_first = costs->count;
    costs->spell_began = now;
    memset(costs->slowest[costs->spell], 0, sizeof costs->slowest[0]);
    rank_spells(costs);
}

static void remember(struct costs *costs, nanos cost)
{
    nanos *slowest = costs->slowest[costs->spell];
    if (cost <= slowest[SLOWEST_KEPT - 1])
        return;
    slowest[SLOWEST_KEPT - 1] = cost;
    nanos_ranked(slowest, SLOWEST_KEPT, SLOWEST_KEPT - 1);
    if (cost > costs->of_long)
        rank_spells(costs);
}

void costs_add(struct costs *costs, nanos cost, nanos period, nanos now)
{
    costs->recent[costs->count++ % RECENT_COSTS] = cost;
    rank_recent(costs);
    if (costs->count - costs->spell_first >= SPELL_FRAMES && now - costs->spell_began >= SPELL_TIME)
        begin_spell(costs, now);
    /* No plan saves a run of frames that are too slow for the display, so it counts as one.
     * Nor does any save a hitch of over two periods. */
    const bool overran = cost > period;
    if (costs->count > STARTUP_FRAMES && !(overran && costs->overran) && cost <= 2 * period)
        remember(costs, cost);
    costs->overran = overran;
}

void costs_forget(struct costs *costs)
{
    memset(costs->slowest, 0, sizeof costs->slowest);
    costs->of_long = 0;
}
