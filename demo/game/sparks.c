#include "sparks.h"

#include "chance.h"

#define DRAG 0.985F

void sparks_burst(struct sparks *sparks, const struct body *from, int count)
{
    for (int i = 0; i < count; i++) {
        const float angle = chance(&sparks->seed, 0, FULL_TURN);
        const float speed = chance(&sparks->seed, 40, 300);
        sparks->all[sparks->next] = (struct spark){
            .body.position = vec_add(from->position, vec_polar(angle, from->radius / 3)),
            .body.velocity = vec_add(from->velocity, vec_polar(angle, speed)),
            .life = chance(&sparks->seed, 0.35F, 1),
        };
        sparks->next = (sparks->next + 1) % MAX_SPARKS;
    }
}

void sparks_step(struct sparks *sparks)
{
    for (int i = 0; i < MAX_SPARKS; i++) {
        struct spark *spark = &sparks->all[i];
        if (spark->life > 0) {
            spark->life = count_down(spark->life);
            spark->body.velocity = vec_scale(spark->body.velocity, DRAG);
            body_step(&spark->body);
        }
    }
}
