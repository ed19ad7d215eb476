/* Results: the values and errors that promises and events carry. */
#include "helpers.h"

TEST(nothing_and_numbers_are_plain_values)
{
    const floop_result number = floop_number(-0.5);
    assert_result(number, "=-0.5");
    assert_null(number.message);
    assert_result(floop_nothing(), "=nothing");
    assert_result(floop_result_retain(number), "=-0.5");
    floop_result_release(number);
}

TEST(bytes_are_copied_and_end_with_a_nul)
{
    char source[] = {'a', '\0', 'b', 'X'};
    const floop_result result = floop_bytes(source, 3);
    source[0] = 'z';
    assert_int_equal(result.type, FLOOP_BYTES);
    assert_int_equal(result.size, 3);
    assert_memory_equal(result.bytes, "a\0b", 4);
    floop_result_release(result);
}

TEST(text_and_empty_bytes_are_c_strings)
{
    const floop_result text = floop_text("héllo");
    assert_string_equal(text.bytes, "héllo");
    assert_int_equal(text.size, 6);
    floop_result_release(text);

    const floop_result empty = floop_bytes(NULL, 0);
    assert_string_equal(empty.bytes, "");
    floop_result_release(empty);
}

TEST(formatted_text_has_any_length)
{
    const floop_result text = floop_format("%s%5000d", "level", 7);
    assert_int_equal(text.size, 5005);
    assert_string_equal(text.bytes + 5003, " 7");
    floop_result_release(text);
}

static void assert_error_and_release(floop_result result, int code)
{
    assert_int_equal(result.error, code);
    assert_non_null(result.message);
    floop_result_release(result);
}

TEST(missing_or_impossibly_large_input_gives_an_error)
{
    assert_error_and_release(floop_text(NULL), FLOOP_EINVAL);
    assert_error_and_release(floop_bytes(NULL, 3), FLOOP_EINVAL);
    assert_error_and_release(floop_list(NULL, 3), FLOOP_EINVAL);
    assert_error_and_release(floop_bytes("x", SIZE_MAX), FLOOP_ENOMEM);
}

TEST(pointer_is_released_when_its_last_holder_lets_go)
{
    int releases = 0;
    const floop_result result = floop_pointer(&releases, count_release);
    assert_ptr_equal(result.pointer, &releases);
    floop_result_retain(result);
    floop_result_retain(result);
    floop_result_release(result);
    assert_int_equal(releases, 0);
    floop_promise *promise = floop_resolved(loop, result);
    assert_ptr_equal(floop_promise_result(promise).pointer, &releases);
    assert_ok(floop_run(loop));
    assert_int_equal(releases, 0);
    floop_result_release(result);
    assert_int_equal(releases, 1);
}

TEST(pointer_needs_no_release_function)
{
    const floop_result outcome = floop_run_until(floop_resolved(loop, floop_pointer(loop, NULL)));
    assert_int_equal(outcome.type, FLOOP_POINTER);
    assert_ptr_equal(outcome.pointer, loop);
}

TEST(list_holds_its_items)
{
    const floop_result inner[] = {floop_text("a"), tracked("item")};
    const floop_result outer[] = {floop_number(1), floop_list(inner, 2), floop_list(NULL, 0),
                                  floop_error(-EIO, "bad")};
    const floop_result list = floop_list(outer, COUNT_OF(outer));
    assert_result(list, "=[=1,=[=a,=pointer],=[],!EIO]");
    assert_log("");
    floop_result_release(list);
    assert_log("~item");
}

TEST(item_can_be_kept_without_its_list)
{
    const floop_result items[] = {tracked("kept"), tracked("dropped")};
    const floop_result list = floop_list(items, 2);
    const floop_result kept = floop_result_retain(list.items[0]);
    floop_result_release(list);
    assert_log("~dropped");
    floop_result_release(kept);
    assert_log("~kept");
}

TEST(deeply_nested_list_is_freed_without_growing_the_stack)
{
    floop_result nest = tracked("innermost");
    for (int i = 0; i < 300000; i++)
        nest = floop_list(&nest, 1);
    floop_result_release(nest);
    assert_log("~innermost");
}

TEST(error_has_a_code_and_a_formatted_message_of_any_length)
{
    const floop_result error = floop_error(-ENOENT, "no %s%5000d", "level", 7);
    assert_result(error, "!ENOENT");
    assert_int_equal(strlen(error.message), strlen("no level") + 5000);
    floop_result_release(error);
}

TEST(code_that_is_not_negative_becomes_rejected)
{
    assert_error_and_release(floop_error(0, "zero"), FLOOP_EREJECTED);
    assert_error_and_release(floop_error(404, "positive"), FLOOP_EREJECTED);
}

TEST(error_holds_the_value_that_it_carries)
{
    const floop_result error = floop_error_with(tracked("carried"), -EIO, "with %d", 1);
    assert_result(error, "!EIO=pointer");
    assert_string_equal(error.message, "with 1");
    assert_log("");
    floop_result_release(error);
    assert_log("~carried");
}

TEST(following_null_gives_the_last_error)
{
    floop_fail(-EIO, "the cause");
    const floop_result result = floop_follow(NULL);
    floop_fail(-EPIPE, "something later");
    assert_string_equal(result.message, "the cause");
    assert_error_and_release(result, -EIO);
}

static void *make_text(void *result)
{
    *(floop_result *)result = floop_text("from afar");
    return NULL;
}

NATIVE_TEST(value_can_be_made_on_another_thread)
{
    floop_result result;
    on_another_thread(make_text, &result);
    assert_result(floop_run_until(floop_resolved(loop, result)), "=from afar");
}

TEST(id_goes_through_a_promise_with_all_its_bits)
{
    const floop_result outcome = floop_run_until(floop_resolved(loop, floop_id_value(UINT64_MAX)));
    assert_int_equal(outcome.type, FLOOP_ID);
    assert_int_equal(outcome.id, UINT64_MAX);
}

TEST(refusal_does_not_take_on_the_message_of_a_later_failure)
{
    floop_fail(FLOOP_ELIMIT, "first");
    const floop_result refusal = floop_await(NULL);
    floop_fail(FLOOP_ESTALE, "second");
    const floop_result kept = floop_result_retain(refusal);
    assert_int_equal(kept.error, FLOOP_ELIMIT);
    assert_string_equal(kept.message, floop_strerror(FLOOP_ELIMIT));
    floop_result_release(kept);
}
