#include "sql/dialect/kernels/patterns.h"

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"

namespace lakelet::sql {
namespace {

constexpr std::string_view kLineBreaks = R"(\n\r\x{85}\x{2028}\x{2029})";

[[noreturn]] void Refuse(std::string_view pattern, std::string_view feature) {
  Fail(ErrorKind::kUnsupported, "The regular expression '{}' is not supported: it has {}", pattern,
       feature);
}

class RegexTranslation {
 public:
  RegexTranslation(std::string_view pattern, bool only_tests)
      : pattern_(pattern), rest_(pattern), only_tests_(only_tests) {
    while (!rest_.empty()) Step();
  }

  std::string re2;
  int32_t groups = 0;
  bool has_end_anchor = false;

 private:
  std::string_view Take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void Step() {
    if (rest_.starts_with('\\')) return Escape();
    const char c = Take(1)[0];
    if (in_class_) {
      if (c == '[' || (c == '&' && rest_.starts_with('&'))) Refuse(pattern_, "a nested class");
      in_class_ = c != ']';
    } else if (c == '.' && !dot_matches_all_) {
      re2.append("[^").append(kLineBreaks).append("]");
      return;
    } else if (c == '$') {
      has_end_anchor = true;
      if (only_tests_) re2.append(R"((?:\r\n|[)").append(kLineBreaks).append("])?");
    } else if (c == '(') {
      Group();
    }
    re2 += c;
    if (c == '[') {
      in_class_ = true;
      re2 += Take(rest_.starts_with("^]") ? 2 : static_cast<size_t>(rest_.starts_with(']')));
    }
  }

  void Group() {
    if (!rest_.starts_with('?') || rest_.starts_with("?<")) {
      ++groups;
      return;
    }
    const std::string_view flags = rest_.substr(0, rest_.find_first_of(":)"));
    if (flags.find('U') != std::string::npos) Refuse(pattern_, "the flag U");
    // Java ignores the case of ASCII letters only.
    if (flags.find('i') != std::string::npos &&
        std::ranges::any_of(pattern_, [](uint8_t c) { return c >= 0xc3 && c <= 0xd6; })) {
      Refuse(pattern_, "the flag i and letters beyond ASCII");
    }
    dot_matches_all_ = dot_matches_all_ || flags.find('s') != std::string::npos;
  }

  void Escape() {
    if (rest_.starts_with("\\Q")) {
      re2 += Take(std::min(rest_.find("\\E"), rest_.size()) + 2);
      return;
    }
    const std::string_view escape = Take(2);
    if (escape == "\\u") {
      re2.append("\\x{").append(Take(4)).append("}");
    } else if (escape == "\\s") {
      re2 += in_class_ ? R"(\s\x0b)" : R"([\s\x0b])";
    } else if (escape == "\\S") {
      re2 += in_class_ ? "[:^space:]" : R"([^\s\x0b])";
    } else if (escape == "\\v") {
      Refuse(pattern_, escape);
    } else {
      re2 += escape;
    }
  }

  std::string_view pattern_;
  std::string_view rest_;
  bool only_tests_;
  bool in_class_ = false;
  bool dot_matches_all_ = false;
};

}  // namespace

std::string ToRe2(std::string_view pattern, bool only_tests) {
  return RegexTranslation(pattern, only_tests).re2;
}

std::string_view CheckSubject(std::string_view text, std::string_view pattern) {
  if ((text.ends_with('\n') || text.ends_with('\r')) &&
      RegexTranslation(pattern, false).has_end_anchor) {
    Refuse(pattern, "a $, and the text ends with a line break");
  }
  return text;
}

std::string ToRepeatableRe2(std::string_view pattern, bool matches_empty_text) {
  const bool has_one_match =
      pattern == "$" || (pattern.starts_with('^') && pattern.find('|') == std::string::npos);
  if (matches_empty_text && !has_one_match) Refuse(pattern, "an empty match");
  return ToRe2(pattern, false);
}

bool CheckGroup(std::string_view pattern, int32_t group) {
  if (group < 0 || group > RegexTranslation(pattern, false).groups) {
    Fail(ErrorKind::kInvalid, "The regular expression '{}' has no group {}", pattern, group);
  }
  return true;
}

std::string ToRe2Replacement(std::string_view replacement) {
  std::string re2;
  const auto is_digit = [&](size_t at) {
    return at < replacement.size() && std::isdigit(static_cast<uint8_t>(replacement[at])) != 0;
  };
  for (size_t at = 0; at < replacement.size(); ++at) {
    const char c = replacement[at];
    if (c == '\\') ++at;
    if ((c == '$' && !is_digit(at + 1)) || at == replacement.size()) {
      Fail(ErrorKind::kInvalid, "The replacement '{}' has a stray {}", replacement, c);
    }
    if (c == '$' || replacement[at] == '\\') re2 += '\\';
    if (c != '$') re2 += replacement[at];
  }
  return re2;
}

std::optional<std::string> ToDuckJsonPath(std::string_view path) {
  if (!path.starts_with('$')) return std::nullopt;
  if (path.find_first_of("*\"\\") != std::string::npos) {
    Fail(ErrorKind::kUnsupported, "The JSON path '{}' is not supported: it has *, \" or \\", path);
  }
  std::string translated = "$";
  for (std::string_view rest = path.substr(1); !rest.empty();) {
    const bool is_dotted = rest.starts_with('.');
    const bool is_quoted = rest.starts_with("['");
    const size_t start = is_quoted ? 2 : 1;
    const size_t end = is_dotted ? std::min(rest.find_first_of(".[", 1), rest.size())
                                 : rest.find(is_quoted ? "']" : "]", start);
    if (end == std::string::npos || end == start) return std::nullopt;
    const std::string step(rest.substr(start, end - start));
    if (!is_dotted && !is_quoted && !(rest.starts_with('[') && ParseNumber<uint32_t>(step)))
      return std::nullopt;
    translated += is_dotted || is_quoted ? ".\"" + step + "\"" : "[" + step + "]";
    rest.remove_prefix(is_dotted ? end : end + start);
  }
  return translated;
}

}  // namespace lakelet::sql
