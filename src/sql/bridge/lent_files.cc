#include "sql/bridge/lent_files.h"

#include <map>
#include <mutex>

#include <arrow/io/interfaces.h>
#include <duckdb/common/file_system.hpp>
#include <duckdb/common/types/timestamp.hpp>

#include "base/arrow_status.h"
#include "sql/bridge/errors.h"

namespace lakelet::sql {

struct LentFiles::Registry {
  std::mutex mutex;
  uint64_t loans = 0;
  std::map<std::string, std::shared_ptr<arrow::io::RandomAccessFile>> files;
};

namespace {

struct Handle final : duckdb::FileHandle {
  using FileHandle::FileHandle;
  void Close() override {}

  std::shared_ptr<arrow::io::RandomAccessFile> file;
};

class LentFileSystem final : public duckdb::FileSystem {
 public:
  explicit LentFileSystem(std::shared_ptr<LentFiles::Registry> registry)
      : registry_(std::move(registry)) {}

  std::string GetName() const override { return "Lakelet"; }
  bool CanHandleFile(const std::string& path) override {
    return path.starts_with(LentFiles::kScheme);
  }
  bool CanSeek() override { return true; }
  bool OnDiskFile(duckdb::FileHandle& /*handle*/) override { return true; }

  duckdb::unique_ptr<duckdb::FileHandle> OpenFile(
      const std::string& path, duckdb::FileOpenFlags flags,
      duckdb::optional_ptr<duckdb::FileOpener> /*opener*/) override {
    const std::scoped_lock lock(registry_->mutex);
    const auto found = registry_->files.find(path);
    if (found == registry_->files.end()) throw duckdb::IOException("no such file: " + path);
    auto handle = duckdb::make_uniq<Handle>(*this, path, flags);
    handle->file = found->second;
    return handle;
  }

  /// Loans cannot be listed.
  duckdb::vector<duckdb::OpenFileInfo> Glob(const std::string& /*pattern*/,
                                            duckdb::FileOpener* /*opener*/) override {
    return {};
  }

  using FileSystem::Read;
  void Read(duckdb::FileHandle& handle, void* buffer, int64_t size,
            duckdb::idx_t position) override {
    InsideDuckDb([&] {
      const auto& file = handle.Cast<Handle>().file;
      if (Unwrap(file->ReadAt(static_cast<int64_t>(position), size, buffer)) != size) {
        Fail(ErrorKind::kCorrupt, "the file is cut short");
      }
    });
  }

  int64_t GetFileSize(duckdb::FileHandle& handle) override {
    return InsideDuckDb([&] { return Unwrap(handle.Cast<Handle>().file->GetSize()); });
  }

  /// A loan's content never changes, and its name is never used again.
  duckdb::timestamp_t GetLastModifiedTime(duckdb::FileHandle& /*handle*/) override {
    return duckdb::timestamp_t(0);
  }

  duckdb::FileMetadata Stats(duckdb::FileHandle& handle) override {
    duckdb::FileMetadata metadata;
    metadata.file_size = GetFileSize(handle);
    metadata.last_modification_time = GetLastModifiedTime(handle);
    metadata.file_type = duckdb::FileType::FILE_TYPE_REGULAR;
    return metadata;
  }

 private:
  std::shared_ptr<LentFiles::Registry> registry_;
};

}  // namespace

LentFiles::LentFiles(duckdb::DatabaseInstance& database) : registry_(std::make_shared<Registry>()) {
  duckdb::FileSystem::GetFileSystem(database).RegisterSubSystem(
      duckdb::make_uniq<LentFileSystem>(registry_));
}

LentFiles::Loan LentFiles::Lend(std::shared_ptr<arrow::io::RandomAccessFile> file) const {
  const std::scoped_lock lock(registry_->mutex);
  const std::string name = std::string(kScheme) + std::to_string(++registry_->loans);
  const auto entry = registry_->files.emplace(name, std::move(file)).first;
  return {&entry->first, [registry = registry_, entry](const std::string*) {
            const std::scoped_lock returning(registry->mutex);
            registry->files.erase(entry);
          }};
}

}  // namespace lakelet::sql
