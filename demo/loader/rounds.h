/* One round of each job. They await, so they are called from an async function. */
#ifndef LOADER_ROUNDS_H
#define LOADER_ROUNDS_H

#include <frameloop/frameloop.h>

enum {
    ASSET_SIZE = 1 << 20,
};

/* Nothing changes this while the jobs run, so pool threads may read it. */
struct workload {
    int rounds;
    const char *asset; /* ASSET_SIZE bytes, to be saved, compressed and served */
    const char *path;  /* a file to write */
    const char *url;   /* where the asset is served */
    floop_signal *signal;
};

struct round {
    const struct workload *workload;
    int number; /* from 1 */
};

/* Gives a line of text that says how far the job has come, or an error. */
typedef floop_result round_fn(floop *loop, struct round *round);

round_fn write_and_read_file;
round_fn derive_key;
round_fn compress_asset;
round_fn fetch_asset;

#endif
