#include "webapi/fetch/libcurl/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/libcurl/system_calls.h"

void failure_refuse(struct failure *failure, int error, const char *format, ...)
{
    if (failure->refusal)
        return;
    failure->refusal = error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(failure->refusal_text, sizeof failure->refusal_text, format, arguments);
    va_end(arguments);
}

/* Returns the system's error behind a failure whose libcurl message leaves it out, or else 0. */
static int underlying_error(const struct failure *failure, CURL *easy, CURLcode code)
{
    /* The resolver needs descriptors too, and reports a lack of them as an unknown name. */
    if (code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_RESOLVE_PROXY)
        return system_check_descriptors();
    if (code != CURLE_COULDNT_CONNECT)
        return 0;
    /* The address that could not be tried may be the one that would have answered. */
    const int own = failure->socket_error;
    if (own == FLOOP_ENOMEM || own == -EMFILE || own == -ENFILE)
        return own;
    long number = 0;
    curl_easy_getinfo(easy, CURLINFO_OS_ERRNO, &number);
    return number > 0 ? system_error_code(number) : own;
}

/* libcurl has no code for some of Schannel's objections to a certificate, such as its age. */
static bool blames_certificate(const char *message)
{
    return strstr(message, "SEC_E_CERT_") || strstr(message, " CERT_E_") ||
           strstr(message, "TRUST_E_");
}

static int nearest_error(const struct failure *failure, CURLcode code)
{
    switch (code) {
    case CURLE_OUT_OF_MEMORY:
        return FLOOP_ENOMEM;
    case CURLE_BAD_FUNCTION_ARGUMENT:
    case CURLE_URL_MALFORMAT:
    case CURLE_SSL_CACERT_BADFILE:
        return FLOOP_EINVAL;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
        return FLOOP_ENOHOST;
    case CURLE_COULDNT_CONNECT:
        return -ENOTCONN;
    case CURLE_OPERATION_TIMEDOUT:
        return FLOOP_ETIMEDOUT;
    case CURLE_PEER_FAILED_VERIFICATION:
        return -EACCES;
    case CURLE_SSL_CONNECT_ERROR:
        return blames_certificate(failure->curl_text) ? -EACCES : -EPROTO;
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_HTTP2_STREAM:
        return -ECONNRESET;
    default:
        return -EPROTO;
    }
}

int failure_report(const struct failure *failure, CURL *easy, CURLcode code)
{
    if (failure->refusal)
        return floop_fail(failure->refusal, "%s", failure->refusal_text);
    long tunnel = 0;
    curl_easy_getinfo(easy, CURLINFO_HTTP_CONNECTCODE, &tunnel);
    if (tunnel == 407)
        return floop_fail(-EACCES, "the proxy requires authentication (status 407)");
    if (tunnel >= 300)
        return floop_fail(tunnel == 401 || tunnel == 403 ? -EACCES : -ECONNREFUSED,
                          "the proxy refused to connect (status %ld)", tunnel);
    /* libcurl's message names the peer, which may be a proxy. But it can quote the proxy's password
     * too, so a message with an '@' is not used. */
    const bool may_quote = failure->curl_text[0] && !strchr(failure->curl_text, '@');
    const char *words = may_quote ? failure->curl_text : curl_easy_strerror(code);
    const int error = underlying_error(failure, easy, code);
    if (error)
        return floop_fail(error, "%s (%s)", floop_strerror(error), words);
    const int nearest = nearest_error(failure, code);
    /* Schannel's words may be little more than the name of a constant. */
    if (nearest == -EACCES && !strstr(words, "certificate"))
        return floop_fail(nearest, "the certificate is refused (%s)", words);
    return floop_fail(nearest, "%s", words);
}
