/* Putting a compositor's timestamps on the loop's clock. */
#include "webapi/sdl/linux/stamps.h"

#include "support.h"

TEST(an_event_that_is_heard_late_gets_the_time_of_a_prompt_one)
{
    struct stamps stamps = {0};
    assert_ms(stamps_convert(&stamps, 5000, 12), 12);
    assert_ms(stamps_convert(&stamps, 5020, 30), 30);
    assert_ms(stamps_convert(&stamps, 5040, 57), 50);
}

TEST(a_lasting_change_of_delay_is_followed)
{
    struct stamps stamps = {0};
    stamps_convert(&stamps, 5000, 0);
    for (int i = 1; i <= RECENT_DELAYS; i++)
        assert_ms(stamps_convert(&stamps, 5000 + 20 * i, 20 * i + 3),
                  20 * i + (i == RECENT_DELAYS ? 3 : 0));
}

TEST(stamps_that_wrap_around_or_stand_still_are_not_believed)
{
    struct stamps stamps = {0};
    stamps_convert(&stamps, UINT32_MAX, 100);
    assert_ms(stamps_convert(&stamps, 19, 120), 120);
    assert_ms(stamps_convert(&stamps, 19, 140), 140);
}
