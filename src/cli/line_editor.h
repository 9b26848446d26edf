#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct editline;
struct history;

namespace lakelet::cli {

/// The terminal's line editing, with a history in ~/.lakelet_history.
class LineEditor {
 public:
  /// Gives the sorted words that could replace the one before the cursor.
  using Completer =
      std::function<std::vector<std::string>(std::string_view line, std::string_view word)>;

  explicit LineEditor(Completer completer);
  ~LineEditor();

  /// A line with its newline; empty after Ctrl-C; nothing at the end of the input.
  std::optional<std::string> Read(std::string prompt);

  void Remember(std::string_view entry);

 private:
  static LineEditor& Of(editline* editor);
  static char* Prompt(editline* editor);
  static unsigned char Complete(editline* editor, int key);

  Completer completer_;
  std::string prompt_;
  std::string history_file_;
  struct history* history_;
  editline* editor_;
};

}  // namespace lakelet::cli
