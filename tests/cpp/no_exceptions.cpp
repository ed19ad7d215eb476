/* The header in a program that is built without exceptions and RTTI, as many games are. */
#include <frameloop/frameloop.hpp>

extern "C" {
#include "support.h"
}

namespace fl = frameloop;

TEST(rejections_are_returned_and_tested)
{
    const fl::loop_ref own = loop;
    const auto halve = [](int number) -> fl::outcome<int> {
        if (number % 2)
            return fl::error(FLOOP_EINVAL, "odd");
        return number / 2;
    };
    own.async([&] {
        for (const int number : {8, 6}) {
            const auto quarter =
                fl::resolved(own, number).then(halve).then(halve).settled().await();
            if (quarter)
                note("%d", quarter.value());
            else
                note("%s", quarter.error().what());
        }
    });
    own.run();
    assert_log("2 odd");
}
