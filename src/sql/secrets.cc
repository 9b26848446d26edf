#include "sql/secrets.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace lakelet::sql {
namespace {

constexpr std::array<std::string_view, 12> kSecretWords = {
    "secret",     "password",  "passwd",      "token",       "credential", "access.key",
    "access_key", "accesskey", "account.key", "private.key", "access-key", ".sas."};

/// As in `scheme://user:password@host`.
bool HasUserInfo(std::string_view text) {
  const size_t start = text.find("://");
  if (start == std::string_view::npos) return false;
  const std::string_view authority = SplitText(text.substr(start + 3), '/').front();
  const size_t at = authority.find('@');
  return at != std::string_view::npos && authority.find(':') < at;
}

}  // namespace

bool IsSecret(std::string_view key, std::string_view value) {
  const std::string text = ToLower(key) + "=" + ToLower(value);
  return HasUserInfo(text) || text.find(".pass=") != std::string::npos ||
         std::ranges::any_of(kSecretWords, [&](std::string_view word) {
           return text.find(word) < text.rfind('=');
         });
}

std::string Redacted(std::string_view key, std::string_view value) {
  return std::string(IsSecret(key, value) ? "*********(redacted)" : value);
}

}  // namespace lakelet::sql
