#include "webapi/promise/result.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scheduler/base/list.h"
#include "scheduler/seams/calls.h"
#include "scheduler/seams/chores.h"

/* The bytes of a value, or the message of an error. An error's block also holds the value that the
 * error carries. */
struct text_block {
    struct floop_counted counted;
    struct floop_counted *carried;
    size_t size;
    max_align_t bytes[];
};

struct pointer_block {
    struct floop_counted counted;
    void *pointer;
    floop_release_fn *release;
    size_t least_size;   /* of the memory at `pointer`, or 0 if that is unknown */
    max_align_t bytes[]; /* for floop_pointer_new */
};

struct list_block {
    struct floop_counted counted;
    size_t count;
    size_t held; /* how many items it has not let go of */
    floop_result items[];
};

static floop_result no_memory(void)
{
    return result_static_error(FLOOP_ENOMEM, "out of memory for a result");
}

static void *new_block(size_t size, const char *call)
{
    return checks_are_wanted() ? ledger_new(size, OBJECT_RESULT, NULL, call) : malloc(size);
}

/* Returns the cost, as free_large does. */
static size_t free_block(void *block, size_t size)
{
    if (!checks_are_on())
        return free_large(block, size);
    ledger_free(block);
    return 0;
}

floop_result floop_nothing(void)
{
    return (floop_result){.type = FLOOP_NOTHING};
}

floop_result floop_number(double number)
{
    /* The caller copies the result 16 bytes at a time, which stalls the processor unless those
     * bytes were written by one store. */
    typedef double pair __attribute__((vector_size(16)));
    union {
        floop_result result;
        pair head;
    } made = {.result = {.type = FLOOP_NUMBER}};
    _Static_assert(offsetof(floop_result, number) == sizeof(double), "it must be the second");
    made.head = (pair){made.head[0], number};
    return made.result;
}

floop_result floop_id_value(floop_id id)
{
    return (floop_result){.type = FLOOP_ID, .id = id};
}

static void dispose_text(struct floop_counted *counted, struct graveyard *graveyard)
{
    struct text_block *block = CONTAINER_OF(counted, struct text_block, counted);
    counted_drop(block->carried, graveyard);
    graveyard->cost += free_block(block, block->size);
}

/* As realloc, for `size` bytes of text. */
static struct text_block *resize_block(struct text_block *old, size_t size, const char *call)
{
    if (!checks_are_wanted())
        return realloc(old, sizeof *old + size + 1);
    struct text_block *block = new_block(sizeof *old + size + 1, call);
    if (block && old) {
        memcpy(block->bytes, old->bytes, size < old->size ? size : old->size);
        ledger_forget(old);
    }
    return block;
}

static char *resize_bytes(floop_result *result, size_t size, const char *call)
{
    const size_t references = result->owner ? result->owner->references : 0;
    struct text_block *block =
        size < SIZE_MAX / 2 ? resize_block((struct text_block *)result->owner, size, call) : NULL;
    if (!block)
        return NULL;
    block->counted = (struct floop_counted){.references = references, .dispose = dispose_text};
    block->carried = NULL;
    block->size = size;
    char *bytes = (char *)block->bytes;
    bytes[size] = '\0';
    *result =
        (floop_result){.type = FLOOP_BYTES, .bytes = bytes, .size = size, .owner = &block->counted};
    return bytes;
}

char *result_resize_bytes(floop_result *result, size_t size)
{
    return resize_bytes(result, size, "a read");
}

static floop_result copy_bytes(const void *bytes, size_t size, const char *call)
{
    floop_result result = {0};
    char *copy = resize_bytes(&result, size, call);
    if (!copy)
        return no_memory();
    if (size > 0)
        memcpy(copy, bytes, size);
    return result;
}

floop_result floop_bytes(const void *bytes, size_t size)
{
    if (!bytes && size > 0)
        return result_static_error(FLOOP_EINVAL, "floop_bytes: the bytes are NULL");
    return copy_bytes(bytes, size, __func__);
}

floop_result floop_text(const char *text)
{
    if (!text)
        return result_static_error(FLOOP_EINVAL, "floop_text: the text is NULL");
    return copy_bytes(text, strlen(text), __func__);
}

static FLOOP_PRINTF(2, 0) floop_result
    format_text(const char *call, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int size = format ? vsnprintf(NULL, 0, format, again) : -1;
    va_end(again);
    if (size < 0)
        return result_static_error(FLOOP_EINVAL, "the format is NULL, or cannot be printed");
    floop_result result = {0};
    char *text = resize_bytes(&result, (size_t)size, call);
    if (!text)
        return no_memory();
    (void)vsnprintf(text, (size_t)size + 1, format, arguments);
    return result;
}

floop_result floop_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const floop_result text = format_text(__func__, format, arguments);
    va_end(arguments);
    return text;
}

static void dispose_pointer(struct floop_counted *counted, struct graveyard *graveyard)
{
    struct pointer_block *block = CONTAINER_OF(counted, struct pointer_block, counted);
    if (block->least_size > 0 && block->release == free)
        graveyard->cost += free_large(block->pointer, block->least_size);
    else if (graveyard->loop)
        guard_release(graveyard->loop, block->release, block->pointer);
    else if (block->release)
        block->release(block->pointer);
    object_free(block);
}

floop_result floop_pointer(void *pointer, floop_release_fn *release)
{
    floop_result result = {.type = FLOOP_POINTER, .pointer = pointer};
    if (!release)
        return result;
    struct pointer_block *block = new_block(sizeof *block, __func__);
    if (!block) {
        release(pointer);
        return no_memory();
    }
    *block = (struct pointer_block){{.dispose = dispose_pointer}, pointer, release, 0};
    result.owner = &block->counted;
    return result;
}

floop_result floop_pointer_new(size_t size, floop_release_fn *finish)
{
    struct pointer_block *block =
        size < SIZE_MAX / 2 ? object_new(sizeof *block + size, OBJECT_RESULT, NULL, __func__)
                            : NULL;
    if (!block)
        return no_memory();
    *block = (struct pointer_block){{.dispose = dispose_pointer}, block->bytes, finish, 0};
    return (floop_result){.type = FLOOP_POINTER, .pointer = block->bytes, .owner = &block->counted};
}

void result_note_size(floop_result owner, const void *bytes, size_t size)
{
    if (!owner.owner || owner.owner->dispose != dispose_pointer)
        return;
    struct pointer_block *block = CONTAINER_OF(owner.owner, struct pointer_block, counted);
    if (block->pointer == bytes && size > block->least_size)
        block->least_size = size;
}

static void dispose_list(struct floop_counted *counted, struct graveyard *graveyard)
{
    struct list_block *block = CONTAINER_OF(counted, struct list_block, counted);
    const size_t end = block->held;
    block->held = graveyard_begin_batch(graveyard, counted, end);
    for (size_t i = block->held; i < end; i++)
        counted_drop(block->items[i].owner, graveyard);
    if (block->held == 0)
        graveyard->cost += free_block(block, block->count * sizeof(floop_result));
}

floop_result *result_new_list(floop_result *result, size_t count, const char *call)
{
    if (count > SIZE_MAX / 2 / sizeof(floop_result))
        return NULL;
    struct list_block *block =
        object_new(sizeof *block + count * sizeof(floop_result), OBJECT_RESULT, NULL, call);
    if (!block)
        return NULL;
    block->counted.dispose = dispose_list;
    block->count = block->held = count;
    *result = (floop_result){
        .type = FLOOP_LIST, .items = block->items, .size = count, .owner = &block->counted};
    return block->items;
}

floop_result floop_list(const floop_result *items, size_t count)
{
    if (!items && count > 0)
        return result_static_error(FLOOP_EINVAL, "floop_list: the items are NULL");
    for (size_t i = 0; checks_are_on() && i < count; i++) {
        if (result_is_gone(items[i], __func__))
            return result_last_error();
    }
    floop_result list = no_memory();
    floop_result *held = result_new_list(&list, count, __func__);
    if (held) {
        for (size_t i = 0; i < count; i++)
            held[i] = result_hold(items[i]);
        return list;
    }
    /* One new result may stand in the list twice, so all are held before any is let go. */
    for (size_t i = 0; i < count; i++)
        counted_retain(items[i].owner);
    for (size_t i = 0; i < count; i++)
        counted_release(items[i].owner);
    return list;
}

static floop_result make_error(floop_result value, int code, floop_result message)
{
    if (message.error) {
        result_discard(value);
        return message;
    }
    counted_retain(value.owner);
    CONTAINER_OF(message.owner, struct text_block, counted)->carried = value.owner;
    value.error = code < 0 ? code : FLOOP_EREJECTED;
    value.message = message.bytes;
    value.owner = message.owner;
    return value;
}

floop_result floop_error(int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const floop_result message = format_text(__func__, format, arguments);
    va_end(arguments);
    return make_error(floop_nothing(), code, message);
}

floop_result floop_error_with(floop_result value, int code, const char *format, ...)
{
    if (result_is_gone(value, __func__))
        return result_last_error();
    va_list arguments;
    va_start(arguments, format);
    const floop_result message = format_text(__func__, format, arguments);
    va_end(arguments);
    return make_error(value, code, message);
}
