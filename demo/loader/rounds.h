/* One round of each job. */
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

/* Async functions whose data is a round. Each gives a line that says how far its job has come. */
floop_async_fn write_and_read_file;
floop_async_fn derive_key;
floop_async_fn compress_asset;
floop_async_fn fetch_asset;

#endif
