#include "sql/dialect/kernels/strings.h"

#include <algorithm>

#include "base/error.h"

namespace lakelet::sql {
namespace {

bool StartsCharacter(char byte) { return (byte & 0xc0) != 0x80; }

int64_t CountCharacters(std::string_view text) {
  return std::ranges::count_if(text, StartsCharacter);
}

/// The bytes that the first `count` characters take.
size_t BytesOf(std::string_view text, int64_t count) {
  size_t at = 0;
  while (at < text.size() && (!StartsCharacter(text[at]) || count-- > 0)) ++at;
  return at;
}

}  // namespace

std::string FitLength(std::string_view text, int32_t limit, bool pad, std::string_view failure) {
  std::string kept(text.substr(0, BytesOf(text, limit)));
  if (text.find_first_not_of(' ', kept.size()) != std::string::npos) {
    Fail(ErrorKind::kInvalid, "The value '{}' is too long and {}", text, failure);
  }
  if (pad) kept.append(limit - CountCharacters(kept), ' ');
  return kept;
}

std::string JoinTexts(const TextList& texts, std::string_view separator,
                      std::string_view for_null) {
  std::string joined;
  for (size_t i = 0; i < texts.size(); ++i) {
    joined.append(i == 0 ? "" : separator).append(texts[i].value_or(for_null));
  }
  return joined;
}

}  // namespace lakelet::sql
