/* A watched directory, and how it and its entries looked when they were last seen. */
#ifndef SCHEDULER_PLATFORM_PORTABLE_SUBJECT_H
#define SCHEDULER_PLATFORM_PORTABLE_SUBJECT_H

#include <uv.h>

#include "scheduler/base/index.h"
#include "scheduler/base/list.h"
#include "scheduler/platform/posix/files/feed.h"

/* What all of a feed's subjects share. */
struct survey {
    uv_loop_t uv;
    struct list due; /* the sightings that are to be compared with the disk */
    size_t sightings;
    bool has_lost; /* There was no memory for a new entry. */
};

/* How one entry, or the directory itself, last looked. */
struct sighting {
    const char *name; /* NULL for the directory itself */
    struct subject *subject;
    struct list sibling, due;
    struct index_link by_name;
    uint64_t identity, version;    /* Both are 0 if it was missing. */
    bool is_asked_for;             /* A watcher has asked for it by name. */
    bool was_written, was_renamed; /* what libuv has said of it since */
    bool was_perhaps_meant;        /* libuv has given a name that it shares with its directory. */
};

/* A subject is one directory at one path. Once that has left the path, the subject says so, and is
 * silent from then on. */
struct subject {
    int number;
    struct list link; /* in the feed's list */
    struct index_link by_number, by_place;
    struct survey *survey;
    uv_fs_event_t *ear;
    struct sighting itself;
    struct list entries;
    struct index index; /* the entries, by name */
    bool hears_all_entries;
    bool has_left;
    const char *path;
};

/* Returns 0 or an error code. `status` describes the directory. */
int subject_open(struct survey *survey, const char *path, const struct entry_status *status,
                 struct subject **opened);
void subject_free(struct subject *subject);

/* Starts or stops hearing the entry of that name, or with NULL all entries. The first returns 0 or
 * an error code. */
int subject_widen(struct subject *subject, const char *name);
void subject_narrow(struct subject *subject, const char *name);

/* Starts the ear anew if the directory may have been removed. A new one can have the same inode. */
void subject_renew(struct subject *subject);

/* Has the directory and its entries compared with the disk. */
void subject_doubt(struct subject *subject);

/* Compares a sighting that is due with the disk, and stores any difference as news. The sighting
 * may be freed, so an entry's name is copied to `name`. */
void sighting_check(struct sighting *sighting, struct news *news, char name[LONGEST_PATH]);

#endif
