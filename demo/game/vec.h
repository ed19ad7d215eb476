/* Points and directions in the plane. Angles are radians, clockwise from the right. */
#ifndef GAME_VEC_H
#define GAME_VEC_H

#include <math.h>

#define FULL_TURN 6.2831853F

struct vec {
    float x, y;
};

static inline struct vec vec_add(struct vec a, struct vec b)
{
    return (struct vec){a.x + b.x, a.y + b.y};
}

static inline struct vec vec_sub(struct vec a, struct vec b)
{
    return (struct vec){a.x - b.x, a.y - b.y};
}

static inline struct vec vec_scale(struct vec v, float factor)
{
    return (struct vec){v.x * factor, v.y * factor};
}

static inline struct vec vec_polar(float angle, float length)
{
    return (struct vec){cosf(angle) * length, sinf(angle) * length};
}

static inline float vec_length(struct vec v)
{
    return sqrtf(v.x * v.x + v.y * v.y);
}

static inline float vec_angle(struct vec v)
{
    return atan2f(v.y, v.x);
}

#endif
