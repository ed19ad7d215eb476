#include "slow_motion.h"

#define SLOWEST_RATE 0.2
#define GAIN 1.05
#define GAIN_EVERY_MS 20

static void gather_speed(floop *loop, void *data)
{
    struct game *game = data;
    const double rate = floop_timeline_rate(game->time) * GAIN;
    if (rate < 1)
        floop_timeline_set_rate(game->time, rate);
    else
        slow_motion_end(game);
}

/* The interval is in game time, so a pause holds the effect where it is. */
void slow_motion_start(struct game *game)
{
    slow_motion_end(game);
    game->slow_motion = floop_timeline_set_interval(game->time, gather_speed, GAIN_EVERY_MS, game);
    if (floop_bind(game->loop, game->slow_motion, floop_controller_signal(game->running)) == 0)
        floop_timeline_set_rate(game->time, SLOWEST_RATE);
}

void slow_motion_end(struct game *game)
{
    floop_cancel(game->loop, game->slow_motion);
    floop_timeline_set_rate(game->time, 1);
}
