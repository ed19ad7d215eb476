#include "webapi/fetch/libcurl/route.h"

#include <string.h>

#include <curl/mprintf.h>
#include <frameloop/frameloop.h>

#include "webapi/fetch/no_memory.h"
#include "webapi/fetch/text.h"

/* False for an address and for localhost, which libcurl knows without a look-up, and for a name
 * that it has yet to put in ASCII. */
static bool needs_lookup(const char *name)
{
    const char *dot = strrchr(name, '.');
    return text_is_ascii(name) && name[0] != '[' && name[strspn(name, "0123456789.")] != '\0' &&
           !curl_strequal(dot ? dot + 1 : name, "localhost");
}

/* A proxy's URL that cannot be read here is left to libcurl, which has the better error for it. */
static void find_proxy(struct route *route, const char *proxy)
{
    CURLU *url = curl_url();
    const unsigned flags = CURLU_NON_SUPPORT_SCHEME | CURLU_GUESS_SCHEME;
    if (url && curl_url_set(url, CURLUPART_URL, proxy, flags) == CURLUE_OK) {
        curl_url_get(url, CURLUPART_HOST, &route->proxy.name, 0);
        if (curl_url_get(url, CURLUPART_PORT, &route->proxy.port, 0) == CURLUE_NO_PORT)
            route->proxy.port =
                curl_maprintf("%d", curl_strnequal(proxy, "https:", strlen("https:")) ? 443 : 1080);
    }
    curl_url_cleanup(url);
    route->may_resolve = !route->proxy.name || !route->proxy.port;

    /* For these proxies, libcurl resolves the host in mid-handshake, which is too late to stop. */
    static const char *const schemes[] = {"socks:", "socks4:", "socks5:"};
    for (size_t i = 0; i < sizeof schemes / sizeof *schemes; i++)
        route->may_resolve |= curl_strnequal(proxy, schemes[i], strlen(schemes[i])) != 0;
}

CURLcode route_init(struct route *route, CURL *easy, const struct target *target)
{
    route->easy = easy;
    curl_url_get(target->url, CURLUPART_HOST, &route->host.name, 0);
    curl_url_get(target->url, CURLUPART_PORT, &route->host.port, CURLU_DEFAULT_PORT);
    if (!route->host.name || !route->host.port)
        return CURLE_OUT_OF_MEMORY;
    const char *proxy = proxies_for(&target->proxies, target->request->shown_url);
    if (*proxy)
        find_proxy(route, proxy);
    else
        route->may_resolve = !needs_lookup(route->host.name);

    curl_easy_setopt(easy, CURLOPT_PROXYHEADER, target->proxy_headers);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    /* Both options are always set, or libcurl would read the environment as it is by now. */
    const char *exceptions = target->proxies.exceptions;
    const CURLcode code = curl_easy_setopt(easy, CURLOPT_NOPROXY, exceptions ? exceptions : "");
    return code == CURLE_OK ? curl_easy_setopt(easy, CURLOPT_PROXY, proxy) : code;
}

void route_clear(struct route *route)
{
    curl_free(route->host.name);
    curl_free(route->host.port);
    curl_free(route->proxy.name);
    curl_free(route->proxy.port);
    curl_slist_free_all(route->addresses);
}

bool route_may_resolve(struct route *route)
{
    route->was_stopped = !route->may_resolve;
    return route->may_resolve;
}

const char *route_wanted_name(struct route *route, CURLcode code)
{
    /* Only the code tells whether no_proxy has excepted the host. */
    const bool is_proxy = route->proxy.name && code != CURLE_COULDNT_RESOLVE_HOST;
    route->wanted = is_proxy ? &route->proxy : &route->host;
    route->was_stopped = false;
    route->may_resolve = route->wanted->is_known || !needs_lookup(route->wanted->name);
    return route->may_resolve ? NULL : route->wanted->name;
}

int route_learn(struct route *route, int error, const char *addresses)
{
    struct endpoint *wanted = route->wanted;
    const char *role = wanted == &route->proxy ? "proxy" : "host";
    if (error == FLOOP_ENOHOST)
        return floop_fail(error, "Could not resolve %s: %s", role, wanted->name);
    if (error)
        return floop_fail(error, "%s (Could not resolve %s: %s)", floop_strerror(error), role,
                          wanted->name);
    wanted->is_known = true;
    if (!*addresses)
        return 0;

    /* The plus lets the entry expire from libcurl's cache, as one that it had found would. */
    char *entry = curl_maprintf("+%s:%s:%s", wanted->name, wanted->port, addresses);
    struct curl_slist *longer = entry ? curl_slist_append(route->addresses, entry) : NULL;
    curl_free(entry);
    if (!longer)
        return fail_no_memory();
    route->addresses = longer;
    curl_easy_setopt(route->easy, CURLOPT_RESOLVE, longer);
    return 0;
}
