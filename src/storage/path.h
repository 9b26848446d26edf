#pragma once

#include <string>
#include <string_view>

namespace lakelet {

/// The normal form of a location that a user typed or a table recorded: absolute, without
/// `file:`, dot segments or a final slash. Throws Error (kUnsupported) for other schemes.
std::string NormalizeLocation(std::string_view location);

/// `folder/name`, or just `folder` when the name is empty, as an unpartitioned table's is.
std::string JoinPath(std::string_view folder, std::string_view name);

/// Like JoinPath, for a relative path that comes from table metadata or from a row. Throws Error
/// (kInvalid) if it would lead outside the folder.
std::string JoinInside(std::string_view folder, std::string_view relative);

/// Both borrow from `path`. The parent of a bare name is empty.
std::string_view ParentPath(std::string_view path);
std::string_view BaseName(std::string_view path);

}  // namespace lakelet
