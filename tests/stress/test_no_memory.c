/* Plays each scene again and again, with another of its requests for memory or room refused. */
#include "shortage.h"

TEST(core_survives_any_one_allocation_failing)
{
    sweep_memory(core_scenes, HEAP_FAIL_ONE);
}

TEST(core_survives_memory_running_out_at_any_point)
{
    sweep_memory(core_scenes, HEAP_FAIL_ALL_AFTER);
}

TEST(core_survives_meeting_a_limit_at_any_point)
{
    sweep_limit(core_scenes, FLOOP_LIMIT_IDS);
    sweep_limit(core_scenes, FLOOP_LIMIT_PROMISES);
    sweep_limit(core_scenes, FLOOP_LIMIT_MICROTASKS);
    sweep_limit(core_scenes, FLOOP_LIMIT_ASYNC_FUNCTIONS);
}

TEST(io_survives_any_one_allocation_failing)
{
    sweep_memory(io_scenes, HEAP_FAIL_ONE);
}

TEST(io_survives_memory_running_out_at_any_point)
{
    sweep_memory(io_scenes, HEAP_FAIL_ALL_AFTER);
}

TEST(io_survives_meeting_a_limit_at_any_point)
{
    sweep_limit(io_scenes, FLOOP_LIMIT_IDS);
    sweep_limit(io_scenes, FLOOP_LIMIT_PROMISES);
}

TEST(streams_and_children_survive_any_allocation_failing)
{
    sweep_memory(stream_scenes, HEAP_FAIL_ONE);
    sweep_memory(stream_scenes, HEAP_FAIL_ALL_AFTER);
}

TEST(streams_and_children_survive_meeting_a_limit_at_any_point)
{
    sweep_limit(stream_scenes, FLOOP_LIMIT_IDS);
    sweep_limit(stream_scenes, FLOOP_LIMIT_PROMISES);
}
