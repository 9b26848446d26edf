#pragma once

#include <memory>

#include "storage/storage.h"

namespace lakelet {

/// The POSIX file system.
std::shared_ptr<Storage> LocalStorage();

}  // namespace lakelet
