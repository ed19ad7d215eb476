/* Everything that the player sees. It reads the game's state, and never changes it. */
#ifndef GAME_VIEW_H
#define GAME_VIEW_H

#include "sky.h"
#include "world.h"

struct demo_screen;
struct view;

/* NULL with no memory. Destroy it before closing the screen. */
struct view *view_create(const struct demo_screen *screen);
void view_destroy(struct view *view);

void view_set_title(struct view *view, const char *scene_name);
void view_add_sky(struct view *view, const struct sky *sky);

/* Each of these fills the window. */
void view_loading(struct view *view, double loaded, double time_ms);
void view_world(struct view *view, const struct world *world, double alpha);

/* These go on top. A negative `last_score` is not shown. */
void view_menu(struct view *view, int best_score, int last_score);
void view_status(struct view *view, const struct world *world, int best_score);
void view_slow_motion(struct view *view, double rate);
void view_pause(struct view *view);

#endif
