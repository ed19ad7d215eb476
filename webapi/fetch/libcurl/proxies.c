#include "webapi/fetch/libcurl/proxies.h"

#include <stdlib.h>
#include <string.h>

#include "webapi/fetch/libcurl/system_calls.h"
#include "webapi/fetch/text.h"

/* Copies the first of the variables that is not empty, if any. `names` ends with NULL. */
static bool keep_first_set(char **copy, const char *const *names)
{
    for (; *names && !*copy; names++)
        if (!system_copy_variable(*names, copy))
            return false;
    return true;
}

static bool keep(char **copy, const char *text)
{
    if (*text)
        *copy = text_copy(text, strlen(text));
    return !*text || *copy;
}

bool proxies_init(struct proxies *proxies, const char *chosen)
{
    /* HTTP_PROXY is left out, as libcurl leaves it, because a CGI program's client can set it. */
    static const char *const http[] = {"http_proxy", "all_proxy", "ALL_PROXY", NULL};
    static const char *const https[] = {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY",
                                        NULL};
    static const char *const exceptions[] = {"no_proxy", "NO_PROXY", NULL};
    if (chosen)
        return keep(&proxies->http, chosen) && keep(&proxies->https, chosen);
    return keep_first_set(&proxies->http, http) && keep_first_set(&proxies->https, https) &&
           keep_first_set(&proxies->exceptions, exceptions);
}

void proxies_clear(struct proxies *proxies)
{
    free(proxies->http);
    free(proxies->https);
    free(proxies->exceptions);
}

const char *proxies_for(const struct proxies *proxies, const char *url)
{
    const bool is_https = strncmp(url, "https:", strlen("https:")) == 0;
    const char *proxy = is_https ? proxies->https : proxies->http;
    return proxy ? proxy : "";
}
