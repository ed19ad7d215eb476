#include "support.h"

static floop *fixture_loop;

void destroy_loop(void)
{
    floop *loop = fixture_loop;
    fixture_loop = NULL;
    assert_ok(floop_destroy(loop));
}

floop *use_loop(const floop_options *options)
{
    destroy_loop();
    fixture_loop = floop_create(options);
    assert_ok(fixture_loop ? 0 : floop_last_error());
    capture_reports(fixture_loop);
    return fixture_loop;
}

int set_up_loop(void **state)
{
    *state = use_loop(&(floop_options){.virtual_time = true});
    take_log();
    return 0;
}

int tear_down_loop(void **state)
{
    destroy_loop();
    remove_temp_files();
    return 0;
}
