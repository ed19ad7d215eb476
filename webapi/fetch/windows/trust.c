/* Windows has one store of certificates, which Schannel uses by itself. */
#include "webapi/fetch/libcurl/trust.h"

#include <string.h>

#include <windows.h>

#include <wincrypt.h>

#define SECURITY_WIN32
#include <schannel.h>
#include <security.h>

#include "webapi/fetch/windows/wide.h"

CURLcode trust_init(struct trust *trust, CURL *easy, const char *ca_file)
{
    *trust = (struct trust){.easy = easy, .has_ca_file = ca_file != NULL};
    /* Schannel would stop the loop to download lists of revoked certificates, and would refuse an
     * authority that has none. The second option is for a libcurl that is built on OpenSSL. */
    const long options = CURLSSLOPT_NO_REVOKE | (ca_file ? 0 : CURLSSLOPT_NATIVE_CA);
    curl_easy_setopt(easy, CURLOPT_SSL_OPTIONS, options);
    curl_easy_setopt(easy, CURLOPT_PROXY_SSL_OPTIONS,
                     (long)(CURLSSLOPT_NO_REVOKE | CURLSSLOPT_NATIVE_CA));
    if (!ca_file)
        return CURLE_OK;
    curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    return curl_easy_setopt(easy, CURLOPT_CAINFO, ca_file);
}

/* Returns 0 if the system's store vouches for the certificate as the host's, or else why not. */
static DWORD judge_certificate(const CERT_CONTEXT *certificate, const char *host)
{
    wchar_t name[256];
    if (!widen(host, name, ARRAYSIZE(name)))
        return (DWORD)CERT_E_CN_NO_MATCH;
    char purpose[] = szOID_PKIX_KP_SERVER_AUTH;
    char *purposes[] = {purpose};
    CERT_CHAIN_PARA wanted = {.cbSize = sizeof wanted, .RequestedUsage.Usage = {1, purposes}};
    const CERT_CHAIN_CONTEXT *chain = NULL;
    if (!CertGetCertificateChain(NULL, certificate, NULL, certificate->hCertStore, &wanted,
                                 CERT_CHAIN_CACHE_ONLY_URL_RETRIEVAL, NULL, &chain))
        return (DWORD)CERT_E_CHAINING;
    SSL_EXTRA_CERT_CHAIN_POLICY_PARA server = {
        .cbSize = sizeof server, .dwAuthType = AUTHTYPE_SERVER, .pwszServerName = name};
    CERT_CHAIN_POLICY_PARA policy = {.cbSize = sizeof policy, .pvExtraPolicyPara = &server};
    CERT_CHAIN_POLICY_STATUS verdict = {.cbSize = sizeof verdict};
    if (!CertVerifyCertificateChainPolicy(CERT_CHAIN_POLICY_SSL, chain, &policy, &verdict))
        verdict.dwError = (DWORD)TRUST_E_FAIL;
    /* The policy overlooks some of a chain's faults. */
    if (!verdict.dwError && chain->TrustStatus.dwErrorStatus)
        verdict.dwError = (DWORD)CERT_E_CHAINING;
    CertFreeCertificateChain(chain);
    return verdict.dwError;
}

static DWORD judge_server(CtxtHandle *connection, const char *host)
{
    const CERT_CONTEXT *certificate = NULL;
    if (QueryContextAttributesW(connection, SECPKG_ATTR_REMOTE_CERT_CONTEXT,
                                (void *)&certificate) != SEC_E_OK)
        return (DWORD)TRUST_E_FAIL;
    const DWORD fault = judge_certificate(certificate, host);
    CertFreeCertificateContext(certificate);
    return fault;
}

static bool is_wine(void)
{
    return GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != NULL;
}

/* Wine's Schannel accepts any certificate, and libcurl makes its own check only with a CA file. */
bool trust_check_server(const struct trust *trust, const char *host, struct failure *failure)
{
    const struct curl_tlssessioninfo *tls = NULL;
    if (trust->has_ca_file || !is_wine() ||
        curl_easy_getinfo(trust->easy, CURLINFO_TLS_SSL_PTR, &tls) != CURLE_OK ||
        tls->backend != CURLSSLBACKEND_SCHANNEL || !tls->internals)
        return true;
    const DWORD fault = judge_server(tls->internals, host);
    if (fault)
        failure_refuse(failure, FLOOP_EACCES, "the system does not trust the certificate (0x%lx)",
                       fault);
    return !fault;
}

bool trust_try_other(struct trust *trust, CURLcode code)
{
    (void)trust;
    (void)code;
    return false;
}
