// On Mbed TLS 2.28 or 3.
#include "client/c/transport/tls.h"

#include <mbedtls/ctr_drbg.h>
#include <mbedtls/entropy.h>
#include <mbedtls/error.h>
#include <mbedtls/ssl.h>
#include <mbedtls/version.h>
#if MBEDTLS_VERSION_MAJOR >= 3
#include <psa/crypto.h>
#endif

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "client/c/transport/system_roots.h"

namespace glitchwatch {
namespace {

// As it is usually built, Mbed TLS shares state between connections with no lock of its own.
std::mutex library_mutex;

template <typename Part, void (*Init)(Part*), void (*Free)(Part*)>
struct Owned : Part {
  Owned() { Init(this); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    const std::scoped_lock lock(library_mutex);
    Free(this);
  }
};

using Certificates = Owned<mbedtls_x509_crt, mbedtls_x509_crt_init, mbedtls_x509_crt_free>;

void Check(int result, const std::string& what) {
  if (result >= 0) return;
  std::array<char, 160> cause = {};
  mbedtls_strerror(result, cause.data(), cause.size());
  throw std::runtime_error(what + ": " + cause.data());
}

// Mbed TLS 3.6.0 stops to tell of each ticket that a server sends under TLS 1.3.
bool IsTicket([[maybe_unused]] int result) {
#ifdef MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET
  return result == MBEDTLS_ERR_SSL_RECEIVED_NEW_SESSION_TICKET;
#else
  return false;
#endif
}

std::string Distrust(uint32_t faults, const std::string& host) {
  if ((faults & MBEDTLS_X509_BADCERT_NOT_TRUSTED) != 0)
    return "has a signer that is not trusted; GLITCHWATCH_TLS_CA names a private one's file";
  if ((faults & MBEDTLS_X509_BADCERT_CN_MISMATCH) != 0) return "is not for " + host;
  if ((faults & (MBEDTLS_X509_BADCERT_EXPIRED | MBEDTLS_X509_BADCERT_FUTURE)) != 0)
    return "has expired, or is not valid yet";
  return "is too weak, or is not one for a server";
}

class MbedTls final : public Tls {
 public:
  // Apart from the constructor, so that no part is freed while the lock is held.
  void Configure(const Endpoint& endpoint) {
    const std::scoped_lock lock(library_mutex);
    host_ = endpoint.host;
    Check(mbedtls_ssl_config_defaults(&config_, MBEDTLS_SSL_IS_CLIENT, MBEDTLS_SSL_TRANSPORT_STREAM,
                                      MBEDTLS_SSL_PRESET_DEFAULT),
          "TLS");
#if MBEDTLS_VERSION_MAJOR >= 3
    if (psa_crypto_init() != PSA_SUCCESS) throw std::runtime_error("TLS cannot be started");
#else
    mbedtls_ssl_conf_min_version(&config_, MBEDTLS_SSL_MAJOR_VERSION_3,
                                 MBEDTLS_SSL_MINOR_VERSION_3);
#endif
    Check(mbedtls_ctr_drbg_seed(&random_, mbedtls_entropy_func, &entropy_, nullptr, 0), "TLS");
    mbedtls_ssl_conf_rng(&config_, mbedtls_ctr_drbg_random, &random_);
    if (endpoint.trusted.empty()) {
      TrustTheSystems(trusted_);
      mbedtls_ssl_conf_verify(&config_, NoteCertificate, &chain_);
    } else {
      Check(mbedtls_x509_crt_parse_file(&trusted_, endpoint.trusted.c_str()), endpoint.trusted);
    }
    mbedtls_ssl_conf_ca_chain(&config_, &trusted_, nullptr);
    mbedtls_ssl_conf_authmode(&config_, MBEDTLS_SSL_VERIFY_REQUIRED);
    if (!endpoint.certificate.empty() || !endpoint.key.empty()) Identify(endpoint);
    Check(mbedtls_ssl_conf_alpn_protocols(&config_, protocols_.data()), "TLS");
    Check(mbedtls_ssl_setup(&session_, &config_), "TLS");
    Check(mbedtls_ssl_set_hostname(&session_, host_.c_str()), "TLS");
  }

  void Translate(Traffic& plain, Traffic& encrypted) override {
    const std::scoped_lock lock(library_mutex);
    mbedtls_ssl_set_bio(&session_, &encrypted, Put, Get, nullptr);
    if (!shaken_ && !ShakeHands()) return;
    std::array<unsigned char, 1 << 14> bytes;
    for (int count = 1; count > 0 || IsTicket(count);) {
      count = mbedtls_ssl_read(&session_, bytes.data(), bytes.size());
      // After a goodbye the connection closes, which says the rest.
      if (count == MBEDTLS_ERR_SSL_PEER_CLOSE_NOTIFY) return;
      if (count != MBEDTLS_ERR_SSL_WANT_READ && !IsTicket(count)) Check(count, "TLS");
      if (count > 0) plain.in.append(reinterpret_cast<const char*>(bytes.data()), count);
    }
    for (size_t done = 0; done < plain.out.size();) {
      const int count =
          mbedtls_ssl_write(&session_, reinterpret_cast<const unsigned char*>(&plain.out[done]),
                            plain.out.size() - done);
      if (IsTicket(count)) continue;
      Check(count, "TLS");
      done += count;
    }
    plain.out.clear();
  }

 private:
  static int Put(void* traffic, const unsigned char* bytes, size_t count) {
    try {
      static_cast<Traffic*>(traffic)->out.append(reinterpret_cast<const char*>(bytes), count);
      return static_cast<int>(count);
    } catch (const std::exception&) {
      return MBEDTLS_ERR_SSL_ALLOC_FAILED;
    }
  }

  static int Get(void* traffic, unsigned char* to, size_t room) {
    std::string& in = static_cast<Traffic*>(traffic)->in;
    const size_t count = in.copy(reinterpret_cast<char*>(to), room);
    in.erase(0, count);
    return count > 0 ? static_cast<int>(count) : MBEDTLS_ERR_SSL_WANT_READ;
  }

  // Called for each certificate of the chain, from the top.
  static int NoteCertificate(void* chain, mbedtls_x509_crt* one, int /*depth*/,
                             uint32_t* /*faults*/) {
    try {
      static_cast<std::vector<std::string>*>(chain)->emplace_back(
          reinterpret_cast<const char*>(one->raw.p), one->raw.len);
      return 0;
    } catch (const std::exception&) {
      return MBEDTLS_ERR_X509_ALLOC_FAILED;
    }
  }

  void Identify(const Endpoint& endpoint) {
    if (endpoint.certificate.empty() || endpoint.key.empty())
      throw std::runtime_error("GLITCHWATCH_TLS_CERT and GLITCHWATCH_TLS_KEY go together");
    Check(mbedtls_x509_crt_parse_file(&own_, endpoint.certificate.c_str()), endpoint.certificate);
#if MBEDTLS_VERSION_MAJOR >= 3
    Check(mbedtls_pk_parse_keyfile(&key_, endpoint.key.c_str(), nullptr, mbedtls_ctr_drbg_random,
                                   &random_),
          endpoint.key);
#else
    Check(mbedtls_pk_parse_keyfile(&key_, endpoint.key.c_str(), nullptr), endpoint.key);
#endif
    Check(mbedtls_ssl_conf_own_cert(&config_, &own_, &key_), endpoint.certificate);
  }

  // Returns whether that is done.
  bool ShakeHands() {
    const int result = mbedtls_ssl_handshake(&session_);
    if (result == MBEDTLS_ERR_SSL_WANT_READ || IsTicket(result)) return false;
    if (result == MBEDTLS_ERR_X509_CERT_VERIFY_FAILED) {
      if (!chain_.empty()) FetchMissingAuthority(chain_);
      throw std::runtime_error("the server's certificate " +
                               Distrust(mbedtls_ssl_get_verify_result(&session_), host_));
    }
    if (result == MBEDTLS_ERR_SSL_INVALID_RECORD)
      throw std::runtime_error("what answers does not speak TLS");
    Check(result, "TLS");
    if (mbedtls_ssl_get_alpn_protocol(&session_) == nullptr)
      throw std::runtime_error("what answers does not offer HTTP/2");
    shaken_ = true;
    return true;
  }

  std::string host_;
  std::vector<std::string> chain_;  // The server's, if the system is to vouch for it.
  std::array<const char*, 2> protocols_ = {"h2", nullptr};
  Owned<mbedtls_entropy_context, mbedtls_entropy_init, mbedtls_entropy_free> entropy_;
  Owned<mbedtls_ctr_drbg_context, mbedtls_ctr_drbg_init, mbedtls_ctr_drbg_free> random_;
  Certificates trusted_, own_;
  Owned<mbedtls_pk_context, mbedtls_pk_init, mbedtls_pk_free> key_;
  Owned<mbedtls_ssl_config, mbedtls_ssl_config_init, mbedtls_ssl_config_free> config_;
  Owned<mbedtls_ssl_context, mbedtls_ssl_init, mbedtls_ssl_free> session_;
  bool shaken_ = false;
};

}  // namespace

std::unique_ptr<Tls> Tls::Start(const Endpoint& endpoint) {
  auto tls = std::make_unique<MbedTls>();
  tls->Configure(endpoint);
  return tls;
}

}  // namespace glitchwatch
