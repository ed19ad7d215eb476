#include "scheduler/platform/portable/subject.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "scheduler/platform/libuv/uv_poller.h"
#include "scheduler/platform/posix/files/file_tree.h"

static int compare_names(const void *name, const struct index_link *link)
{
    return strcmp(name, CONTAINER_OF(link, struct sighting, by_name)->name);
}

static struct sighting *find_entry(const struct subject *subject, const char *name)
{
    struct index_link *found = index_find(&subject->index, name, compare_names);
    return found ? CONTAINER_OF(found, struct sighting, by_name) : NULL;
}

/* A new entry counts as missing. Returns NULL with no memory. */
static struct sighting *add_entry(struct subject *subject, const char *name)
{
    const size_t size = strlen(name) + 1;
    struct sighting *entry = malloc(sizeof *entry + size);
    if (!entry)
        return NULL;
    *entry = (struct sighting){memcpy(entry + 1, name, size), .subject = subject};
    index_add(&subject->index, name, compare_names, &entry->by_name);
    list_init(&entry->due);
    list_append(&subject->entries, &entry->sibling);
    subject->survey->sightings++;
    return entry;
}

static void free_entry(struct sighting *entry)
{
    index_remove(&entry->subject->index, entry->name, compare_names);
    list_remove(&entry->sibling);
    list_remove(&entry->due);
    entry->subject->survey->sightings--;
    free(entry);
}

static void make_due(struct sighting *sighting)
{
    if (list_is_empty(&sighting->due) && !sighting->subject->has_left)
        list_append(&sighting->subject->survey->due, &sighting->due);
}

void subject_doubt(struct subject *subject)
{
    make_due(&subject->itself);
}

/* libuv gives no name, or the directory's own, for a change to the directory itself. On kqueue it
 * says no more than that of a change to an entry. */
static bool may_mean_itself(uv_fs_event_t *ear, const char *name)
{
    char path[LONGEST_PATH];
    size_t size = sizeof path;
    return !name || !*name || uv_fs_event_getpath(ear, path, &size) != 0 ||
           strcmp(name, path_name(path)) == 0;
}

/* Returns NULL if nobody wants to hear of that entry. */
static struct sighting *hinted_entry(struct subject *subject, const char *name)
{
    struct sighting *entry = find_entry(subject, name);
    if (!entry && subject->hears_all_entries && !strchr(name, '/')) {
        entry = add_entry(subject, name);
        subject->survey->has_lost |= !entry;
    }
    return entry;
}

static void take_hint(uv_fs_event_t *ear, const char *name, int events, int status)
{
    struct subject *subject = ear->data;
    struct sighting *sighting = &subject->itself;
    struct sighting *entry = status == 0 && name && *name ? hinted_entry(subject, name) : NULL;
    if (status == 0 && !may_mean_itself(ear, name)) {
        if (!entry)
            return;
        sighting = entry;
    } else if (entry) {
        entry->was_perhaps_meant = true;
        make_due(entry);
    }
    if (events & UV_CHANGE)
        sighting->was_written = true;
    else
        sighting->was_renamed = true;
    make_due(sighting);
}

static void stop_ear(struct subject *subject)
{
    if (subject->ear)
        uv_close((uv_handle_t *)subject->ear, free_handle);
    subject->ear = NULL;
}

static int start_ear(struct subject *subject)
{
    uv_fs_event_t *ear = malloc(sizeof *ear);
    if (!ear)
        return -ENOMEM;
    uv_fs_event_init(&subject->survey->uv, ear);
    ear->data = subject;
    const int error = uv_fs_event_start(ear, take_hint, subject->path, 0);
    if (error) {
        uv_close((uv_handle_t *)ear, free_handle);
        return error;
    }
    stop_ear(subject);
    subject->ear = ear;
    return 0;
}

/* If this fails, the sweeps alone serve the subject. */
void subject_renew(struct subject *subject)
{
    if (subject->itself.was_renamed)
        start_ear(subject);
    subject->itself.was_renamed = false;
}

static int describe(const struct sighting *sighting, struct entry_status *status)
{
    const char *directory = sighting->subject->path;
    if (!sighting->name)
        return entry_describe(directory, status);
    char path[LONGEST_PATH];
    const int length =
        snprintf(path, sizeof path, "%s/%s", directory[1] ? directory : "", sighting->name);
    return length < LONGEST_PATH ? entry_describe(path, status) : -ENAMETOOLONG;
}

/* Brings the sighting up to date. Returns false if nothing differs, or if it cannot be seen. */
static bool look_again(struct sighting *sighting, enum file_news *kind)
{
    struct entry_status status;
    if (describe(sighting, &status) != 0 || status.version == sighting->version)
        return false;
    *kind = status.identity == sighting->identity ? NEWS_WRITTEN : NEWS_RENAMED;
    sighting->identity = status.identity;
    sighting->version = status.version;
    return true;
}

enum new_entry {
    NEW_IS_NEWS,
    NEW_IS_NO_NEWS
};

static struct sighting *learn_entry(struct subject *subject, const char *name, enum new_entry rule)
{
    enum file_news unused;
    struct sighting *entry = find_entry(subject, name);
    if (entry)
        return entry;
    entry = add_entry(subject, name);
    if (entry && rule == NEW_IS_NO_NEWS)
        look_again(entry, &unused);
    return entry;
}

static int learn_all_entries(struct subject *subject, enum new_entry rule)
{
    struct names names;
    int error = names_read(&names, (struct place){AT_FDCWD, subject->path});
    for (size_t at = 0; !error && at < names.size; at += strlen(names.text + at) + 1)
        error = learn_entry(subject, names.text + at, rule) ? 0 : -ENOMEM;
    free(names.text);
    return error;
}

int subject_widen(struct subject *subject, const char *name)
{
    if (name) {
        struct sighting *entry = learn_entry(subject, name, NEW_IS_NO_NEWS);
        if (entry)
            entry->is_asked_for = true;
        return entry ? 0 : -ENOMEM;
    }
    const int error = subject->hears_all_entries ? 0 : learn_all_entries(subject, NEW_IS_NO_NEWS);
    if (error)
        subject_narrow(subject, NULL);
    else
        subject->hears_all_entries = true;
    return error;
}

static void free_unless_wanted(struct sighting *entry)
{
    const bool may_exist = entry->identity || !list_is_empty(&entry->due);
    if (!entry->is_asked_for && !(entry->subject->hears_all_entries && may_exist))
        free_entry(entry);
}

void subject_narrow(struct subject *subject, const char *name)
{
    struct sighting *entry = name ? find_entry(subject, name) : NULL;
    if (entry) {
        entry->is_asked_for = false;
        free_unless_wanted(entry);
    }
    if (name)
        return;
    subject->hears_all_entries = false;
    for (struct list *link = subject->entries.next, *next; link != &subject->entries; link = next) {
        next = link->next;
        free_unless_wanted(CONTAINER_OF(link, struct sighting, sibling));
    }
}

static void check_directory(struct subject *subject, struct news *news)
{
    const uint64_t identity = subject->itself.identity;
    if (look_again(&subject->itself, &news->kind))
        news->subject = subject->number;
    if (subject->itself.identity != identity) {
        subject->itself.identity = identity; /* The feed finds the subject by this. */
        subject->has_left = true;
        stop_ear(subject);
        return;
    }
    subject_renew(subject);
    if (subject->hears_all_entries && learn_all_entries(subject, NEW_IS_NEWS) == -ENOMEM)
        subject->survey->has_lost = true;
    LIST_FOR_EACH (link, &subject->entries)
        make_due(CONTAINER_OF(link, struct sighting, sibling));
}

/* libuv's word counts even if nothing differs, as after two writes in one tick of the clock. */
static void check_entry(struct sighting *entry, struct news *news)
{
    news->kind = NEWS_WRITTEN;
    const bool has_changed =
        look_again(entry, &news->kind) || entry->was_written || entry->was_renamed;
    if (has_changed || entry->was_perhaps_meant)
        news->subject = entry->subject->number;
    /* It may have changed and changed back, and a watcher may have seen it in between. */
    if (!has_changed)
        news->kind = NEWS_REROUTED;
    else if (entry->was_renamed)
        news->kind = NEWS_RENAMED;
    entry->was_written = entry->was_renamed = entry->was_perhaps_meant = false;
    free_unless_wanted(entry);
}

void sighting_check(struct sighting *sighting, struct news *news, char name[LONGEST_PATH])
{
    *news = (struct news){.subject = NO_SUBJECT};
    list_remove(&sighting->due);
    if (sighting->name) {
        snprintf(name, LONGEST_PATH, "%s", sighting->name);
        news->name = name;
        check_entry(sighting, news);
    } else {
        check_directory(sighting->subject, news);
    }
}

int subject_open(struct survey *survey, const char *path, const struct entry_status *status,
                 struct subject **opened)
{
    const size_t size = strlen(path) + 1;
    struct subject *subject = malloc(sizeof *subject + size);
    if (!subject)
        return -ENOMEM;
    *subject = (struct subject){
        .survey = survey,
        .itself = {.subject = subject, .identity = status->identity, .version = status->version},
        .path = memcpy(subject + 1, path, size)};
    list_init(&subject->link);
    list_init(&subject->itself.due);
    list_init(&subject->entries);
    survey->sightings++;
    struct entry_status now;
    int error = start_ear(subject);
    if (!error)
        error = entry_describe(path, &now);
    if (!error && now.identity != status->identity)
        error = -ENOENT; /* The ear may be on another directory. */
    if (error)
        subject_free(subject);
    else
        *opened = subject;
    return error;
}

void subject_free(struct subject *subject)
{
    for (struct list *link; (link = list_pop(&subject->entries));)
        free_entry(CONTAINER_OF(link, struct sighting, sibling));
    stop_ear(subject);
    list_remove(&subject->itself.due);
    list_remove(&subject->link);
    subject->survey->sightings--;
    free(subject);
}
