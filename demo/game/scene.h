/* Scenes. Whatever one starts (listeners, timers, frames, pool work) is tied to its signal, so one
 * abort ends it, and no scene has any code to clean up.
 *
 *     loading -> menu <-> play <-> pause
 */
#ifndef GAME_SCENE_H
#define GAME_SCENE_H

#include "game.h"

struct scene {
    const char *name;
    void (*enter)(struct game *game, floop_signal *signal);
    void (*step)(struct game *game); /* optional; called STEPS_PER_SECOND times a second */
    void (*draw)(const struct game *game);
    bool in_game_time; /* its steps follow game->time, and not the real clock */
    bool still;        /* it is drawn once, and the loop then sleeps */
};

extern const struct scene loading_scene;
extern const struct scene menu_scene;
extern const struct scene play_scene;
extern const struct scene pause_scene;

/* Ends the current scene, and enters the next. */
void scene_switch(struct game *game, const struct scene *next);

/* The signal of the current scene. */
floop_signal *scene_signal(const struct game *game);

#endif
