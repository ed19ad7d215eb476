#include "certificate.h"

#include <stdio.h>

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "support.h"

static X509 *self_signed(EVP_PKEY *key, const char *subject, int days_left)
{
    X509 *x509 = X509_new();
    X509_set_version(x509, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(x509), 1);
    X509_time_adj_ex(X509_getm_notBefore(x509), -10, 0, NULL);
    X509_time_adj_ex(X509_getm_notAfter(x509), days_left, 0, NULL);
    X509_NAME *name = X509_get_subject_name(x509);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const unsigned char *)"test", -1, -1, 0);
    X509_set_issuer_name(x509, name);
    X509_set_pubkey(x509, key);
    X509_EXTENSION *names = X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, subject);
    X509_add_ext(x509, names, -1);
    X509_EXTENSION_free(names);
    assert_true(X509_sign(x509, key, EVP_sha256()) > 0);
    return x509;
}

static void write_files(struct certificate *certificate, EVP_PKEY *key, X509 *x509)
{
    FILE *key_text = fmemopen(certificate->key, sizeof certificate->key, "w");
    FILE *pem_text = fmemopen(certificate->pem, sizeof certificate->pem, "w");
    FILE *file = fopen(certificate->path, "w");
    assert_true(PEM_write_PrivateKey(key_text, key, NULL, NULL, 0, NULL, NULL));
    assert_true(PEM_write_X509(pem_text, x509));
    assert_true(PEM_write_X509(file, x509));
    fclose(key_text);
    fclose(pem_text);
    fclose(file);
}

void certificate_make(struct certificate *certificate, const char *subject, int days_left)
{
    static int made;
    snprintf(certificate->path, sizeof certificate->path, "%s-%d.pem", temp_path("ca"), ++made);
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *x509 = self_signed(key, subject, days_left);
    write_files(certificate, key, x509);
    X509_free(x509);
    EVP_PKEY_free(key);
}
