#include "sql/dialect/kernels/strings.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utf8proc_wrapper.hpp>
#include <utility>

#include "base/error.h"
#include "base/text.h"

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

bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, [](uint8_t byte) { return byte < 0x80; });
}

/// DuckDB's strings are valid UTF-8.
std::u32string Decode(std::string_view text) {
  std::u32string characters;
  for (int size = 0; !text.empty(); text.remove_prefix(size)) {
    characters +=
        static_cast<char32_t>(duckdb::Utf8Proc::UTF8ToCodepoint(text.data(), size, text.size()));
  }
  return characters;
}

std::string Encode(const std::u32string& characters) {
  std::string text;
  for (const char32_t character : characters) {
    std::array<char, 4> bytes{};
    int size = 0;
    duckdb::Utf8Proc::CodepointToUtf8(static_cast<int>(character), size, bytes.data());
    text.append(bytes.data(), size);
  }
  return text;
}

char32_t Capital(char32_t c) { return duckdb::Utf8Proc::CodepointToUpper(static_cast<int>(c)); }
char32_t Small(char32_t c) { return duckdb::Utf8Proc::CodepointToLower(static_cast<int>(c)); }

bool HasLongerCapital(char32_t c) {
  return c == 0x149 || c == 0x1f0 || c == 0x390 || c == 0x3b0 || c == 0x587 ||
         (c >= 0x1e96 && c <= 0x1e9a) || (c >= 0x1f50 && c <= 0x1f56) ||
         (c >= 0x1f80 && c <= 0x1ffc) || (c >= 0xfb00 && c <= 0xfb17);
}

}  // namespace

std::string_view FitLength(std::string_view text, int32_t limit, std::string_view failure) {
  const std::string_view kept = text.substr(0, BytesOf(text, limit));
  if (text.find_first_not_of(' ', kept.size()) != std::string::npos) {
    Fail(ErrorKind::kInvalid, "The value '{}' is too long and {}", text, failure);
  }

  return kept;
}

std::optional<std::string> Concatenate(const TextList& texts) {
  if (std::ranges::any_of(texts, [](const auto& text) { return !text; })) return std::nullopt;
  return JoinTexts(texts, "", "");
}

std::string JoinTexts(const TextList& texts, std::string_view separator,
                      std::string_view for_null) {
  std::string joined;
  for (size_t i = 0; i < texts.size(); ++i) {
    joined.append(i == 0 ? "" : separator).append(texts[i].value_or(for_null));
  }
  return joined;
}

std::string_view Substring(std::string_view text, int32_t position, int32_t length) {
  const int64_t start = position < 0 ? CountCharacters(text) + position : std::max(position - 1, 0);
  text.remove_prefix(BytesOf(text, start));
  return text.substr(0, BytesOf(text, length + std::min<int64_t>(start, 0)));
}

std::string_view SubstringIndex(std::string_view text, std::string_view delimiter, int32_t count) {
  if (delimiter.empty() || count == 0) return "";
  size_t at = count > 0 ? std::string::npos : text.size();
  for (int64_t left = std::abs(int64_t{count}); left > 0; --left) {
    if (count < 0 && at == 0) return text;
    at = count > 0 ? text.find(delimiter, at + 1) : text.rfind(delimiter, at - 1);
    if (at == std::string::npos) return text;
  }
  return count > 0 ? text.substr(0, at) : text.substr(at + delimiter.size());
}

std::string_view SplitRest(std::string_view text, const TextList& pieces,
                           const TextList& separators, int32_t count) {
  size_t used = 0;
  for (int32_t i = 0; i < count; ++i) {
    used += pieces.at(i).value_or("").size() + separators.at(i).value_or("").size();
  }
  return text.substr(used);
}

int32_t Locate(std::string_view needle, std::string_view text, int32_t start) {
  if (start < 1) return 0;
  if (needle.empty()) return 1;
  const size_t at = text.find(needle, BytesOf(text, start - 1));
  return at == std::string::npos ? 0
                                 : static_cast<int32_t>(CountCharacters(text.substr(0, at)) + 1);
}

std::string Pad(std::string_view text, int32_t length, std::string_view padding, bool on_left) {
  std::string kept(text.substr(0, BytesOf(text, length)));
  std::string fill;
  for (int64_t missing = length - CountCharacters(kept); missing > 0 && !padding.empty();
       missing -= CountCharacters(padding)) {
    fill += padding.substr(0, BytesOf(padding, missing));
  }
  return on_left ? fill + kept : kept + fill;
}

std::string Reverse(std::string_view text) {
  std::u32string characters = Decode(text);
  std::ranges::reverse(characters);
  return Encode(characters);
}

int32_t EditDistance(std::string_view a, std::string_view b) {
  const std::u32string columns = Decode(b);
  std::vector<int32_t> row(columns.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char32_t character : Decode(a)) {
    int32_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const int32_t replaced = diagonal + (character == columns[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

std::string UpperCase(std::string_view text) {
  if (IsAscii(text)) return ToUpper(text);
  std::u32string upper;
  for (const char32_t character : Decode(text)) {
    if (HasLongerCapital(character)) {
      Fail(ErrorKind::kUnsupported, "The capital of '{}' is not supported", Encode({character}));
    }
    upper += character == U'ß' ? U"SS" : std::u32string{Capital(character)};
  }
  return Encode(upper);
}

std::string LowerCase(std::string_view text) {
  if (IsAscii(text)) return ToLower(text);
  const std::u32string characters = Decode(text);
  const auto is_cased = [&](size_t at) {
    return at < characters.size() && Small(characters[at]) != Capital(characters[at]);
  };
  std::u32string lower;
  for (size_t i = 0; i < characters.size(); ++i) {
    const bool is_final_sigma = characters[i] == U'Σ' && is_cased(i - 1) && !is_cased(i + 1);
    lower += is_final_sigma ? U'ς' : Small(characters[i]);
    if (characters[i] == U'İ') lower += U'\u0307';
  }
  return Encode(lower);
}

std::string InitialCapitals(std::string_view text) {
  const std::string lower = LowerCase(text);
  std::string result;
  for (const std::string_view word : SplitText(lower, ' ')) {
    const std::string first = UpperCase(Substring(word, 1, 1));
    result.append(Substring(first, 1, 1)).append(LowerCase(Substring(first, 2, 1)));
    result.append(word.substr(BytesOf(word, 1))).append(" ");
  }
  result.pop_back();
  return result;
}

}  // namespace lakelet::sql
