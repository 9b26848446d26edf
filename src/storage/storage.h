#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <arrow/io/type_fwd.h>

#include "base/clock.h"

namespace lakelet {

struct FileInfo {
  std::string name;  ///< The last part of the path.
  bool is_folder = false;
  int64_t size_bytes = 0;
  TimePoint modified;
};

/// What a small file's content must survive once the call returns.
enum class Durability : uint8_t {
  kProcessCrash,  ///< Enough for markers and heartbeats.
  kPowerLoss,
};

/// A lock that exists as a file. Destroying it removes the file.
class LockFile {
 public:
  virtual ~LockFile() = default;
};

/// A file system or object store, addressed by the normal paths of storage/path.h.
///
/// Thread-safe. Failures throw Error, naming the path: kNotFound for a missing file, else kIo.
/// Writing creates missing parent folders.
class Storage {
 public:
  virtual ~Storage() = default;

  /// A folder's entries, sorted by name; none if it does not exist.
  virtual std::vector<FileInfo> List(const std::string& folder) = 0;
  virtual std::optional<FileInfo> Stat(const std::string& path) = 0;

  /// The result's ReadAt is thread-safe, and keeps working if the file is deleted meanwhile only
  /// where the store allows that.
  virtual std::shared_ptr<arrow::io::RandomAccessFile> Open(const std::string& path) = 0;

  /// Starts a data file, which must be new (else kAlreadyExists). Readers may see it half
  /// written. Once Close() succeeds, it and its name survive a power loss.
  virtual std::shared_ptr<arrow::io::OutputStream> Create(const std::string& path) = 0;

  /// Publishes a whole file atomically unless the path is taken, and says whether it did.
  /// After an exception the file may or may not be there: read it back to find out.
  virtual bool PutIfAbsent(const std::string& path, std::string_view content,
                           Durability durability) = 0;

  /// Publishes a whole file atomically, replacing what is there.
  virtual void Put(const std::string& path, std::string_view content, Durability durability) = 0;

  /// Deleting what does not exist succeeds. Links are removed, never followed.
  virtual void Delete(const std::string& path) = 0;
  virtual void DeleteTree(const std::string& folder) = 0;

  virtual void CreateFolder(const std::string& folder) = 0;

  /// Moves a file or folder atomically. Throws kAlreadyExists if `to` is taken.
  virtual void Rename(const std::string& from, const std::string& to) = 0;

  /// Takes the lock that is held by creating `path`, or returns null while another holds it.
  /// The lock of a dead Lakelet process is taken over; one that another program made never is.
  virtual std::unique_ptr<LockFile> TryLock(const std::string& path) = 0;
};

/// The whole content of a file.
std::string ReadFile(Storage& storage, const std::string& path);
std::optional<std::string> ReadFileIfExists(Storage& storage, const std::string& path);

}  // namespace lakelet
