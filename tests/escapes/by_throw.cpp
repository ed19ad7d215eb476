#include <stdexcept>

#include "escape.h"

void escape()
{
    throw std::runtime_error("escape");
}

bool escapes_from(floop_fn *fn, floop *loop, void *data)
{
    try {
        fn(loop, data);
    } catch (const std::runtime_error &) {
        return true;
    }
    return false;
}
