#include "scheduler/inspect/chrome_trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <frameloop/error.h>
#include <frameloop/extend.h>

#include "scheduler/inspect/json_text.h"
#include "scheduler/platform/files.h"
#include "scheduler/platform/process.h"

enum {
    REMEMBERED_ORIGINS = 16384,
    LONGEST_CHAIN = 8,
    BUFFER_SIZE = 65536
};

struct origin {
    uint32_t number;
    uint32_t parent;
    const char *name;
};

struct chrome_trace {
    FILE *file;
    int error; /* the first error in writing, or 0 */
    int process;
    unsigned depth;
    uint32_t first_origin;
    uint32_t last_origin;
    struct origin origins[REMEMBERED_ORIGINS];
    char buffer[BUFFER_SIZE];
    char path[];
};

static void note_error(struct chrome_trace *trace, bool failed)
{
    if (failed && !trace->error)
        trace->error = errno ? -errno : -EIO;
}

/* Times are microseconds, printed as integers so that no locale can put a comma in them. */
static void open_event(struct chrome_trace *trace, char type, nanos now)
{
    (void)fprintf(trace->file, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":1,\"ts\":%" PRId64 ".%03d",
                  type, trace->process, now / MICROSECOND, (int)(now % MICROSECOND));
}

static void write_name(struct chrome_trace *trace, const char *category, const char *name)
{
    (void)fprintf(trace->file, ",\"cat\":\"%s\",\"name\":", category);
    json_write_text(trace->file, name);
}

static void close_event(struct chrome_trace *trace)
{
    (void)fputc('}', trace->file);
    note_error(trace, ferror(trace->file));
}

static int fail_to_write(const char *path, int error)
{
    return floop_fail(error, "cannot write the trace to %s: %s", path, floop_strerror(error));
}

struct chrome_trace *chrome_trace_open(const char *path, uint32_t last_origin)
{
    const size_t path_size = strlen(path) + 1;
    struct chrome_trace *trace = calloc(1, sizeof *trace + path_size);
    if (!trace) {
        fail_to_write(path, FLOOP_ENOMEM);
        return NULL;
    }
    trace->file = file_open_output(path);
    if (!trace->file) {
        fail_to_write(path, -errno);
        free(trace);
        return NULL;
    }
    memcpy(trace->path, path, path_size);
    trace->process = process_id();
    trace->first_origin = trace->last_origin = last_origin;
    (void)setvbuf(trace->file, trace->buffer, _IOFBF, sizeof trace->buffer);
    (void)fprintf(
        trace->file,
        "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":%d,\"tid\":1,"
        "\"name\":\"thread_name\",\"args\":{\"name\":\"frameloop\"}}",
        trace->process);
    note_error(trace, fflush(trace->file) != 0);
    if (!trace->error)
        return trace;
    chrome_trace_close(trace, 0);
    return NULL;
}

int chrome_trace_close(struct chrome_trace *trace, nanos now)
{
    while (trace->depth > 0)
        chrome_trace_end(trace, now);
    (void)fputs("\n]}\n", trace->file);
    note_error(trace, fclose(trace->file) != 0);
    const int error = trace->error ? fail_to_write(trace->path, trace->error) : 0;
    free(trace);
    return error;
}

bool chrome_trace_has_failed(const struct chrome_trace *trace)
{
    return trace->error != 0;
}

uint32_t chrome_trace_last_origin(const struct chrome_trace *trace)
{
    return trace->last_origin;
}

static void write_arrow_end(struct chrome_trace *trace, char type, nanos now, uint32_t origin)
{
    open_event(trace, type, now);
    write_name(trace, "flow", "schedule");
    (void)fprintf(trace->file, ",\"id\":%" PRIu32 "%s", origin, type == 'f' ? ",\"bp\":\"e\"" : "");
    close_event(trace);
}

void chrome_trace_begin_callback(struct chrome_trace *trace, nanos now, const floop_entry *callback,
                                 floop_phase phase, uint32_t origin)
{
    const char *kind = floop_kind_name(callback->kind);
    trace->depth++;
    open_event(trace, 'B', now);
    write_name(trace, kind, callback->name);
    (void)fprintf(trace->file, ",\"args\":{\"kind\":\"%s\",\"phase\":\"%s\"}", kind,
                  floop_phase_name(phase));
    close_event(trace);
    if (origin > trace->first_origin)
        write_arrow_end(trace, 'f', now, origin);
}

void chrome_trace_begin(struct chrome_trace *trace, nanos now, const char *name)
{
    trace->depth++;
    open_event(trace, 'B', now);
    write_name(trace, "loop", name);
    close_event(trace);
}

void chrome_trace_end(struct chrome_trace *trace, nanos now)
{
    if (trace->depth == 0)
        return;
    trace->depth--;
    open_event(trace, 'E', now);
    close_event(trace);
}

void chrome_trace_missed_frames(struct chrome_trace *trace, nanos now, unsigned missed,
                                const char *blamed)
{
    open_event(trace, 'i', now);
    write_name(trace, "loop", "missed vsync");
    (void)fprintf(trace->file, ",\"s\":\"p\",\"args\":{\"missed\":%u,\"blame\":", missed);
    json_write_text(trace->file, blamed);
    (void)fputc('}', trace->file);
    close_event(trace);
}

uint32_t chrome_trace_schedule(struct chrome_trace *trace, nanos now, const char *name,
                               uint32_t parent)
{
    const uint32_t number = ++trace->last_origin;
    trace->origins[number % REMEMBERED_ORIGINS] = (struct origin){number, parent, name};
    /* Perfetto drops an arrow that does not start in a slice. */
    const bool needs_slice = trace->depth == 0;
    if (needs_slice)
        chrome_trace_begin(trace, now, name);
    write_arrow_end(trace, 's', now, number);
    if (needs_slice)
        chrome_trace_end(trace, now);
    return number;
}

void chrome_trace_chain(const struct chrome_trace *trace, uint32_t origin, char *text, size_t size)
{
    text[0] = '\0';
    for (int i = 0; i < LONGEST_CHAIN && origin; i++) {
        const struct origin *found = &trace->origins[origin % REMEMBERED_ORIGINS];
        if (found->number != origin)
            return;
        const size_t used = strlen(text);
        (void)snprintf(text + used, size - used, "%s%s", i ? " <- " : "", found->name);
        origin = found->parent;
    }
}
