#include "primes.h"

#include <frameloop/frameloop.h>

enum {
    NUMBERS_PER_TURN = 512
};

static bool is_prime(uint32_t number)
{
    for (uint32_t divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number >= 2;
}

floop_result count_primes(floop *loop, void *data)
{
    struct primes *job = data;
    unsigned count = 0;
    for (job->reached = 0; job->reached < job->limit; job->reached++) {
        if (job->reached % NUMBERS_PER_TURN == 0) {
            const floop_result turn = floop_await(floop_yield(loop));
            if (turn.error)
                return turn;
            if (floop_signal_aborted(job->signal))
                return floop_signal_reason(job->signal);
        }
        count += is_prime(job->reached);
    }
    return floop_number(count);
}
