#include "hudi/timeline/archive.h"

#include "base/error.h"

namespace lakelet::hudi {

std::unique_ptr<Archive> OpenArchive(std::shared_ptr<Storage> storage, std::string folder,
                                     int timeline_layout) {
  const auto open = timeline_layout == 2 ? OpenLsmArchive : OpenLogArchive;
  return open(std::move(storage), std::move(folder));
}

Instant ArchivedInstant(std::string_view time, Action action, std::string_view completion_time) {
  Instant instant;
  instant.time = time;
  instant.action = instant.requested_action = CompletedAction(action);
  instant.state = InstantState::kCompleted;
  instant.completion_time = completion_time.empty() ? time : completion_time;
  return instant;
}

void FailNotArchived(const Instant& instant, std::string_view folder) {
  Fail(ErrorKind::kNotFound,
       "{} {} is neither active nor in the archive {}: it was rolled back or deleted",
       ActionName(instant.action), instant.time, folder);
}

}  // namespace lakelet::hudi
