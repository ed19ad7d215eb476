/* The references that the program holds, which are counted apart from the library's so that it
 * cannot release what is not its own. */
#include <frameloop/extend.h>

#include "webapi/promise/result.h"

const char only_borrowed[] =
    "it is only borrowed; release what you create or retain, and only once";

void fail_release(const void *object, const char *call, const char *fault)
{
    if (checks_are_on())
        ledger_fail(object, call, fault);
    else
        floop_fail(FLOOP_EINVAL, "%s: %s", call, fault);
}

bool program_lets_go(struct floop_counted *object, const char *call)
{
    if (object->programs_own == 0) {
        fail_release(object, call, only_borrowed);
        return false;
    }
    object->programs_own--;
    if (checks_are_on())
        ledger_note_released(object);
    return true;
}

floop_result floop_result_retain(floop_result result)
{
    if (result_is_gone(result, __func__))
        return result_static_error(FLOOP_EINVAL, "the result is used after its loan has ended");
    const floop_result held = result_hold(result);
    if (held.owner)
        held.owner->programs_own++;
    return held;
}

floop_result floop_result_hand_over(floop_result result)
{
    if (!result.owner)
        return result;
    if (result_is_gone(result, __func__))
        return result_last_error();
    if (result.owner->references == 0)
        return result;
    if (!program_lets_go(result.owner, __func__))
        return result_last_error();
    result.owner->references--;
    return result;
}

void floop_result_release(floop_result result)
{
    if (!result.owner || result_is_gone(result, __func__))
        return;
    /* One that has never been handed over counts as the program's. */
    if (result.owner->references == 0)
        result.owner->programs_own = 1;
    if (program_lets_go(result.owner, __func__))
        counted_release(result.owner);
}
