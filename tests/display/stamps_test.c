/* Putting a compositor's timestamps on the loop's clock. */
#include "webapi/sdl/linux/stamps.h"

#include "support.h"

TEST(an_event_that_is_heard_late_gets_the_time_of_a_prompt_one)
{
    struct stamps stamps = {0};
    assert_ms(stamps_convert(&stamps, 5000, 0, 12), 12);
    assert_ms(stamps_convert(&stamps, 5020, 0, 30), 30);
    assert_ms(stamps_convert(&stamps, 5040, 0, 57), 50);
}

TEST(a_lasting_change_of_delay_is_followed)
{
    struct stamps stamps = {0};
    stamps_convert(&stamps, 5000, 0, 0);
    for (int i = 1; i <= RECENT_DELAYS; i++)
        assert_ms(stamps_convert(&stamps, 5000 + 20 * i, 0, 20 * i + 3),
                  20 * i + (i == RECENT_DELAYS ? 3 : 0));
}

TEST(stamps_that_wrap_around_or_stand_still_are_not_believed)
{
    struct stamps stamps = {0};
    stamps_convert(&stamps, UINT32_MAX, 0, 100);
    assert_ms(stamps_convert(&stamps, 19, 0, 120), 120);
    assert_ms(stamps_convert(&stamps, 19, 0, 140), 140);
}

TEST(the_stamp_of_a_present_from_before_a_rest_is_not_believed)
{
    struct stamps stamps = {0};
    stamps_convert(&stamps, 5000, 0, 10);
    assert_ms(stamps_convert(&stamps, 5020, 3000, 3005), 3005);
    assert_ms(stamps_convert(&stamps, 8005, 3010, 3019), 3015);
}
