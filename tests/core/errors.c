/* The last error, and error codes in words. */
#include "helpers.h"

TEST(fail_sets_the_last_error_and_success_does_not_clear_it)
{
    assert_int_equal(floop_fail(-ENOENT, "my_call: no %s at %d", "level", 7), -ENOENT);
    assert_true(floop_set_timeout(loop, do_nothing, 5, NULL));
    assert_ok(floop_run(loop));
    assert_int_equal(floop_last_error(), -ENOENT);
    assert_string_equal(floop_last_error_message(), "my_call: no level at 7");
}

TEST(message_may_quote_the_last_one)
{
    floop_fail(-EIO, "inner");
    floop_fail(-EIO, "outer: %s", floop_last_error_message());
    assert_string_equal(floop_last_error_message(), "outer: inner");
}

TEST(huge_message_keeps_its_beginning)
{
    floop_fail(-EIO, "start%100000s", "end");
    assert_last_error(-EIO, "start");
}

static void *fail_elsewhere(void *data)
{
    bool *started_clean = data;
    *started_clean = floop_last_error() == 0 && floop_last_error_message() != NULL;
    floop_fail(-EPIPE, "elsewhere");
    return NULL;
}

NATIVE_TEST(each_thread_has_its_own_last_error)
{
    bool started_clean = false;
    floop_fail(-EIO, "here");
    on_another_thread(fail_elsewhere, &started_clean);
    assert_true(started_clean);
    assert_last_error(-EIO, "here");
}

TEST(every_code_has_words_of_its_own)
{
    const int codes[] = {
        FLOOP_EINVAL,     FLOOP_ENOMEM,   FLOOP_ECANCELED, FLOOP_ETIMEDOUT, FLOOP_ETHREAD,
        FLOOP_ENESTED,    FLOOP_ELIMIT,   FLOOP_ESTALE,    FLOOP_EABORTED,  FLOOP_EREJECTED,
        FLOOP_EAGGREGATE, FLOOP_EPENDING, FLOOP_EAWAIT,    -ENOENT,         0,
        -123456,
    };
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(floop_strerror(codes[i]), floop_strerror(codes[j]));
    assert_contains(floop_strerror(-ENOENT), "such file");
}

TEST(words_for_an_unknown_code_are_static)
{
    assert_ptr_equal(floop_strerror(-123456), floop_strerror(-123456));
    assert_non_null(floop_strerror(INT32_MIN));
    assert_non_null(floop_strerror(INT32_MAX));
}
