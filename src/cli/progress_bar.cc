#include "cli/progress_bar.h"

#include <chrono>
#include <cstdio>

#include <fmt/format.h>

namespace lakelet::cli {
namespace {

using namespace std::chrono_literals;

constexpr int kWidth = 30;
constexpr std::string_view kClearLine = "\r\x1b[K";

void Draw(const sql::Session& session, const std::future<void>& done) {
  const auto start = std::chrono::steady_clock::now();
  if (done.wait_for(500ms) == std::future_status::ready) return;
  do {
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    std::string line = fmt::format("{}{:.1f} s", kClearLine, elapsed.count());
    if (const auto fraction = session.Progress()) {
      line += fmt::format(" [{:<{}}] {:.0f}%",
                          std::string(static_cast<size_t>(*fraction * kWidth), '#'), kWidth,
                          *fraction * 100);
    }
    std::fputs(line.c_str(), stderr);
  } while (done.wait_for(100ms) != std::future_status::ready);
  std::fwrite(kClearLine.data(), 1, kClearLine.size(), stderr);
}

}  // namespace

ProgressBar::ProgressBar(const sql::Session& session)
    : thread_(Draw, std::cref(session), done_.get_future()) {}

ProgressBar::~ProgressBar() {
  done_.set_value();
  thread_.join();
}

}  // namespace lakelet::cli
