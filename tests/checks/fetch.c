/* What an add-on hands out is watched as the core's is. */
#include <stdio.h>
#include <string.h>

#include <frameloop/fetch.h>

#include "scenes.h"

static void answer(floop *loop, const floop_event *event, void *data)
{
    static const char response[] = "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nkept";
    floop_stream_write(loop, event->source, response, strlen(response));
}

static void serve(floop *loop, const floop_event *event, void *data)
{
    floop_on(loop, event->detail.id, "data", answer, NULL);
}

SCENE(reading_the_body_of_a_kept_response_is_reported,
      "mistake in main: the program has touched the contents of a result that is used after its "
      "loan has ended*It was made by floop_fetch in main\n")
{
    const floop_id server = floop_tcp_listen(loop, "127.0.0.1", 0, NULL);
    floop_on(loop, server, "connection", serve, NULL);
    floop_address address = {0};
    floop_local_address(loop, server, &address);
    char url[64];
    (void)snprintf(url, sizeof url, "http://127.0.0.1:%d/", address.port);

    const floop_response *response =
        floop_run_until(floop_fetch(loop, url, &(floop_fetch_options){.proxy = ""})).pointer;
    const char *body = response->body;
    floop_run_until(floop_sleep(loop, 1, NULL));
    EXPECT(strcmp(body, "kept") == 0);
}
