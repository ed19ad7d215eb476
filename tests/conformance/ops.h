/* The ops that a script is made of. README.md describes each. */
#ifndef CONFORMANCE_OPS_H
#define CONFORMANCE_OPS_H

#include "run.h"

enum {
    MAX_REQUIRED_FIELDS = 3,
    MAX_COMBINED = 256
};

#define SMALL_FILE "/proc/version"

struct op_type {
    const char *name;
    void (*perform)(struct step *step);
    const char *required[MAX_REQUIRED_FIELDS + 1];
};

/* Each table ends with an empty row. */
extern const struct op_type task_ops[];
extern const struct op_type promise_ops[];
extern const struct op_type event_ops[];
extern const struct op_type io_ops[];

/* NULL if the op is unknown. */
const struct op_type *find_op_type(const json_t *op);

/* These make what exists before a script starts. */
void prepare_promises(struct run *run);
void prepare_events(struct run *run);
void prepare_io(struct run *run, const json_t *script);

/* FLOOP_PRIORITY_DEFAULT for NULL or an unknown name. */
floop_priority priority_named(const char *name);

#endif
