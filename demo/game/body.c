#include "body.h"

static float wrap(float place, float size, float margin)
{
    if (place < -margin)
        return place + size + 2 * margin;
    if (place > size + margin)
        return place - size - 2 * margin;
    return place;
}

static void drift(struct body *body, float seconds)
{
    body->position = vec_add(body->position, vec_scale(body->velocity, seconds));
    body->angle = remainderf(body->angle + body->spin * seconds, FULL_TURN);
}

void body_step(struct body *body)
{
    drift(body, STEP_SECONDS);
    body->position.x = wrap(body->position.x, FIELD_WIDTH, body->radius);
    body->position.y = wrap(body->position.y, FIELD_HEIGHT, body->radius);
}

/* Motion within a step is straight, so going back along it needs no copy of the earlier state, and
 * a body that has just wrapped does not streak across the field. */
struct body body_during_step(struct body body, float alpha)
{
    drift(&body, (alpha - 1) * STEP_SECONDS);
    return body;
}

bool bodies_touch(const struct body *a, const struct body *b)
{
    return vec_length(vec_sub(a->position, b->position)) < a->radius + b->radius;
}

float count_down(float seconds)
{
    return seconds > STEP_SECONDS ? seconds - STEP_SECONDS : 0;
}
