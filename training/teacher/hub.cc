#include "training/teacher/hub.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/keys/sha256.h"
#include "base/keys/trust.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "curl/curl.h"

namespace glitchwatch {
namespace {

// As the Hub's own client has them. Only tries that bring no new bytes count.
constexpr int kMostRetries = 5;
constexpr int64_t kLongestBackOffSeconds = 8;
// For a pause that the server asks for.
constexpr int64_t kLongestAskedSeconds = 300;

// The first of these variables that is set and not empty.
std::string FromEnvironment(std::initializer_list<const char*> names, std::string otherwise = "") {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != 0) return value;
  }
  return otherwise;
}

std::filesystem::path HubCache() {
  const std::string caches =
      FromEnvironment({"XDG_CACHE_HOME"}, FromEnvironment({"HOME"}, ".") + "/.cache");
  const std::string home = FromEnvironment({"HF_HOME"}, caches + "/huggingface");
  return FromEnvironment({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}, home + "/hub");
}

bool IsOffline() {
  const std::string value = FromEnvironment({"HF_HUB_OFFLINE"}, "0");
  bool offline = false;
  return absl::SimpleAtob(value, &offline) ? offline : absl::EqualsIgnoreCase(value, "on");
}

struct Download {
  const HubFile& file;
  const Progress& progress;
  std::string bytes;

  static size_t Take(char* data, size_t /*one*/, size_t count, void* self) {
    Download& download = *static_cast<Download*>(self);
    if (download.bytes.size() + count > download.file.bytes) return CURL_WRITEFUNC_ERROR;
    download.bytes.append(data, count);
    download.progress.update(
        {absl::StrFormat("Downloading %s: %d of %d MB", download.file.repository,
                         download.bytes.size() >> 20, download.file.bytes >> 20)});
    return count;
  }
  static int ShouldStop(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Download*>(self)->progress.StopRequested() ? 1 : 0;
  }
};

// The library's own idea of this is a path in the environment that it was built in.
std::string AuthoritiesFile() {
  std::string named = FromEnvironment({"REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"});
  if (NonEmptyFileSize(named).ok()) return named;
  const auto* found = std::ranges::find_if(
      kSystemAuthorityFiles, [](const char* path) { return NonEmptyFileSize(path).ok(); });
  return found != kSystemAuthorityFiles.end() ? *found : "";
}

std::string PartOfUrl(const std::string& url, CURLUPart part) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  char* text = nullptr;
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), CURLU_GUESS_SCHEME) != CURLUE_OK ||
      curl_url_get(parsed.get(), part, &text, 0) != CURLUE_OK)
    return "";
  return std::unique_ptr<char, decltype(&curl_free)>(text, curl_free).get();
}

struct Attempt {
  CURLcode code = CURLE_OK;
  long http_status = 0;  // libcurl's type.
  curl_off_t asked_seconds = 0;
  std::string error;

  // A host that has never answered is taken to be out of reach.
  bool MayPass(bool has_answered) const {
    if (code == CURLE_HTTP_RETURNED_ERROR)
      return http_status == 408 || http_status == 429 || http_status >= 500;
    if (code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_CONNECT ||
        code == CURLE_OPERATION_TIMEDOUT)
      return has_answered;
    return std::ranges::count(
               std::array{CURLE_PARTIAL_FILE, CURLE_RECV_ERROR, CURLE_SEND_ERROR, CURLE_GOT_NOTHING,
                          CURLE_HTTP2, CURLE_HTTP2_STREAM, CURLE_SSL_CONNECT_ERROR},
               code) > 0;
  }
};

// Asks for the bytes that `download` lacks.
Attempt GetRest(const std::string& url, Download& download) {
  int64_t patience = 0;
  if (!absl::SimpleAtoi(FromEnvironment({"HF_HUB_DOWNLOAD_TIMEOUT"}), &patience)) patience = 10;
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(),
                                                                 curl_easy_cleanup);
  char error[CURL_ERROR_SIZE] = {};
  const auto set = [&curl](CURLoption option, auto value) {
    curl_easy_setopt(curl.get(), option, value);
  };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_ERRORBUFFER, error);
  for (const CURLoption on :
       {CURLOPT_FOLLOWLOCATION, CURLOPT_FAILONERROR, CURLOPT_NOSIGNAL, CURLOPT_LOW_SPEED_LIMIT})
    set(on, 1L);
  set(CURLOPT_LOW_SPEED_TIME, patience);
  set(CURLOPT_CONNECTTIMEOUT, std::min<int64_t>(patience, 30));
  set(CURLOPT_WRITEFUNCTION, Download::Take);
  set(CURLOPT_WRITEDATA, &download);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_XFERINFOFUNCTION, Download::ShouldStop);
  set(CURLOPT_XFERINFODATA, &download);
  set(CURLOPT_RESUME_FROM_LARGE, static_cast<curl_off_t>(download.bytes.size()));
  const bool local = IsLoopback(PartOfUrl(url, CURLUPART_HOST));
  if (local) set(CURLOPT_NOPROXY, PartOfUrl(url, CURLUPART_HOST).c_str());
  // libcurl does not send it on to the other hosts that the Hub redirects to.
  if (const std::string token = FromEnvironment({"HF_TOKEN"});
      !token.empty() && (local || PartOfUrl(url, CURLUPART_SCHEME) == "https")) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    set(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
  if (const std::string authorities = AuthoritiesFile(); !authorities.empty())
    set(CURLOPT_CAINFO, authorities.c_str());
  Attempt attempt = {curl_easy_perform(curl.get())};
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &attempt.http_status);
  curl_easy_getinfo(curl.get(), CURLINFO_RETRY_AFTER, &attempt.asked_seconds);
  attempt.error = *error != 0 ? error : curl_easy_strerror(attempt.code);
  return attempt;
}

// Goes on from the bytes that `download` has. After a failure, it has those that are worth keeping.
absl::Status Complete(Download& download) {
  const HubFile& file = download.file;
  const std::string endpoint = FromEnvironment({"HF_ENDPOINT"}, "https://huggingface.co");
  const std::string url = absl::StrCat(absl::StripSuffix(endpoint, "/"), "/", file.repository,
                                       "/resolve/", file.commit, "/", file.name);
  bool has_answered = false;
  size_t most = 0;
  for (int retries = 0;;) {
    const bool resumed = !download.bytes.empty();
    const Attempt attempt = GetRest(url, download);
    if (download.progress.StopRequested())
      return absl::CancelledError("stopped before training began");
    if (Sha256(download.bytes) == file.sha256) return absl::OkStatus();
    has_answered |= attempt.http_status != 0;
    if (download.bytes.size() > most) retries = 0;
    most = std::max(most, download.bytes.size());
    // The bytes are wrong, or the server cannot go on from the middle.
    const bool again_from_start = attempt.code == CURLE_OK || attempt.code == CURLE_WRITE_ERROR ||
                                  attempt.code == CURLE_RANGE_ERROR;
    if (again_from_start) {
      download.bytes.clear();
      if (resumed) continue;
      return About(url, absl::DataLossError("does not have the checksum that it should"));
    }
    if (!attempt.MayPass(has_answered) || retries == kMostRetries)
      return About(url, absl::UnavailableError(attempt.error));
    const int64_t pause = std::clamp<int64_t>(
        attempt.asked_seconds, std::min(int64_t{1} << retries, kLongestBackOffSeconds),
        kLongestAskedSeconds);
    ++retries;
    download.progress.note(
        absl::StrFormat("%s: %s; trying again in %d s", file.repository, attempt.error, pause));
    for (const Stopwatch waiting;
         waiting.Seconds() < static_cast<double>(pause) && !download.progress.StopRequested();)
      absl::SleepFor(absl::Milliseconds(50));
  }
}

absl::Status KeepInCache(const std::filesystem::path& path, std::string_view bytes) {
  GW_RETURN_IF_ERROR(MakeFolder(path.parent_path()));
  return WriteFileAtomically(path, bytes);
}

}  // namespace

absl::StatusOr<std::string> FetchFromHub(const HubFile& file, const Progress& progress) {
  const std::filesystem::path folder =
      HubCache() / absl::StrCat("models--", absl::StrReplaceAll(file.repository, {{"/", "--"}}));
  const std::filesystem::path blob = folder / "blobs" / file.sha256;
  const std::filesystem::path named = folder / "snapshots" / file.commit / file.name;
  for (const std::filesystem::path& path : {named, blob}) {
    std::string bytes = ReadFile(path, file.bytes).value_or("");
    if (Sha256(bytes) == file.sha256) return bytes;
  }
  if (IsOffline()) {
    return absl::UnavailableError(
        absl::StrCat("it is not in ", HubCache().string(), ", and HF_HUB_OFFLINE is set"));
  }
  const std::filesystem::path partial = blob.string() + ".incomplete";
  Download download = {file, progress, ReadFile(partial, file.bytes - 1).value_or("")};
  absl::Status completed = Complete(download);
  std::error_code ignored;
  std::filesystem::remove(partial, ignored);
  if (!completed.ok()) {
    if (!download.bytes.empty()) KeepInCache(partial, download.bytes).IgnoreError();
    return completed;
  }
  if (const absl::Status kept = KeepInCache(blob, download.bytes); !kept.ok()) {
    progress.note(absl::StrCat("Downloaded ", file.repository, " for this run only, since ",
                               kept.message(), "; HF_HOME names another cache"));
    return std::move(download.bytes);
  }
  progress.note(absl::StrCat("Downloaded ", file.repository, " to ", folder.string()));
  // The link is only for the Hub's own clients.
  std::filesystem::create_directories(named.parent_path(), ignored);
  std::filesystem::create_symlink(blob.lexically_relative(named.parent_path()), named, ignored);
  return std::move(download.bytes);
}

}  // namespace glitchwatch
